"""Twenty invented news paragraphs, with the plain facts that each reports (model-labelled).

A fact is a trigger, the start of its type, and for some roles a word that the argument must hold.
"""

NEWS = [
    (
        "Rebels attacked the airbase on Monday. Two soldiers were killed.",
        [
            ("attacked", "conflict.attack", {"attacker": "Rebels", "target": "airbase"}),
            ("killed", "life.die", {"victim": "soldiers"}),
        ],
    ),
    (
        "Gunmen attacked a police station in Kandahar early on Friday, officials said. The "
        "fighting lasted three hours.",
        [
            (
                "attacked",
                "conflict.attack",
                {"attacker": "Gunmen", "target": "station", "place": "Kandahar"},
            )
        ],
    ),
    (
        "A suicide bomber killed 14 people in Baghdad on Sunday. Dozens more were wounded.",
        [
            ("killed", "life.die", {"victim": "people", "place": "Baghdad"}),
            ("wounded", "life.injure", {"victim": "Dozens"}),
        ],
    ),
    (
        "Norvik Foods bought a bakery chain for $40 million. The deal closed last week.",
        [("bought", "transaction", {"recipient": "Norvik", "artifact": "chain"})],
    ),
    (
        "India purchased 36 fighter jets from France. Deliveries will begin next year.",
        [
            (
                "purchased",
                "transaction",
                {"recipient": "India", "artifact": "jets", "giver": "France"},
            )
        ],
    ),
    (
        "Police arrested a 34-year-old man in Leeds on Tuesday. He is being held for questioning.",
        [("arrested", "justice.arrest", {"jailer": "Police", "detainee": "man", "place": "Leeds"})],
    ),
    (
        "Warplanes bombed a hospital in Aleppo overnight. At least nine patients died.",
        [
            ("bombed", "conflict.attack", {"target": "hospital", "place": "Aleppo"}),
            ("died", "life.die", {"victim": "patients"}),
        ],
    ),
    (
        "Thousands of students protested in Santiago against higher fees. The march was peaceful.",
        [("protested", "conflict.demonstrate", {"demonstrator": "students", "place": "Santiago"})],
    ),
    (
        "The prime minister met the German chancellor in Berlin on Thursday. Trade was at the top "
        "of the agenda.",
        [("met", "contact", {"participant": "minister", "place": "Berlin"})],
    ),
    (
        "A teenager stabbed a shopkeeper in Marseille on Saturday night. He is in hospital.",
        [
            (
                "stabbed",
                "conflict.attack",
                {"attacker": "teenager", "target": "shopkeeper", "place": "Marseille"},
            )
        ],
    ),
    (
        "Three miners were killed in northern Chile when a tunnel collapsed. Rescuers worked "
        "through the night.",
        [("killed", "life.die", {"victim": "miners", "place": "Chile"})],
    ),
    (
        "The finance minister resigned on Wednesday. She had lost the support of her party.",
        [("resigned", "personnel.endposition", {"employee": "minister"})],
    ),
    (
        "Japan donated $5 million to the Red Cross. The money will go to flood victims.",
        [("donated", "transaction", {"giver": "Japan", "recipient": "Cross"})],
    ),
    (
        "A convoy was attacked by militants near Mogadishu. The militants killed four guards and "
        "escaped.",
        [
            ("attacked", "conflict.attack", {"attacker": "militants", "target": "convoy"}),
            ("killed", "life.die", {"victim": "guards"}),
        ],
    ),
    (
        "A jury convicted the former mayor of fraud. He faces ten years in prison.",
        [("convicted", "justice", {"defendant": "mayor", "crime": "fraud"})],
    ),
    (
        "The city council bought twelve electric buses. They will enter service in the spring.",
        [("bought", "transaction", {"recipient": "council", "artifact": "buses"})],
    ),
    (
        "Government troops invaded the border province at dawn. Thousands of villagers fled to "
        "Uganda.",
        [
            ("invaded", "conflict.attack", {"attacker": "troops", "target": "province"}),
            ("fled", "", {"destination": "Uganda"}),
        ],
    ),
    (
        "A gunman shot two officers in Dallas on Monday. One of them died later in hospital.",
        [("shot", "", {"place": "Dallas"}), ("died", "life.die", {"victim": "One"})],
    ),
    (
        "The museum hired a new director in May. She had run a gallery in Oslo for ten years.",
        [("hired", "personnel.start", {"employee": "director", "placeofemployment": "museum"})],
    ),
    (
        "Airstrikes destroyed a bridge in Mosul. Five civilians were injured, a doctor said.",
        [
            ("destroyed", "artifactexistence", {"artifact": "bridge", "place": "Mosul"}),
            ("injured", "life.injure", {"victim": "civilians"}),
        ],
    ),
]
