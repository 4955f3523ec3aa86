"""Prints the schema of `spacy_arglink.spark.extract`. It runs no job.

Spark reads a schema only in its JVM, and a process has one JVM for life. So this is a program of
its own, which leaves other tests' sessions alone.
"""

import json

from pyspark.sql import SparkSession

from spacy_arglink.spark import extract

if __name__ == "__main__":
    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", False)
    builder.config("spark.driver.host", "127.0.0.1")
    builder.config("spark.driver.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
    with builder.getOrCreate() as spark:
        frame = spark.sql("select 1 as id, 'Raiders came.' as text, 'They left.' as body")
        frames = {
            "default": extract(frame),
            "prefixed": extract(frame, column="body", model="pipeline", batch_size=4, prefix="x_"),
        }
        print(json.dumps({name: result.schema.jsonValue() for name, result in frames.items()}))
