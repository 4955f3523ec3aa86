# Event types and roles. Every type and role of RAMS (Ebner et al., 2020) is here, spelt as there.
# "rams: false" marks a type that RAMS lacks, and RAMS has no "price". A role's limit is 1 unless stated, and a list counts once.
version: 1

types:
  artifactexistence.damagedestroy.n/a: {name: Damage or destruction, definition: "A thing is harmed, and the text does not say how badly.", roles: [damagerdestroyer, artifact, instrument, place]}
  artifactexistence.damagedestroy.damage: {name: Damage, definition: "A thing is harmed but still exists.", roles: [damager, artifact, instrument, place]}
  artifactexistence.damagedestroy.destroy: {name: Destruction, definition: "A thing is wrecked beyond use.", roles: [destroyer, artifact, instrument, place]}
  artifactexistence.repair.repair: {name: Repair, definition: "A damaged or faulty thing is mended, or a service is restored.", roles: [repairer, artifact, place], rams: false}
  business.bankruptcy.bankruptcy: {name: Bankruptcy, definition: "A company, person or state fails financially or seeks protection from creditors.", roles: [debtor, money, place], rams: false}
  business.closure.closure: {name: Closure, definition: "An organization, site, route or market is shut, for a time or for good.", roles: [closer, organization, place], rams: false}
  business.earnings.n/a: {name: Earnings, definition: "A business takes in revenue, or reports its results for a period.", roles: [organization, money], rams: false}
  business.earnings.loss: {name: Financial loss, definition: "A business loses money over a period.", roles: [organization, money], rams: false}
  business.earnings.profit: {name: Profit, definition: "A business makes a profit over a period.", roles: [organization, money], rams: false}
  business.founding.founding: {name: Founding, definition: "A company or other organization is set up.", roles: [founder, organization, place], rams: false}
  business.launch.launch: {name: Product launch, definition: "A product, service or work is unveiled or released.", roles: [manufacturer, artifact, price, place], rams: false}
  business.merger.merger: {name: Merger, definition: "Organizations combine into one.", roles: [participant, price, place], rams: false}
  business.recall.recall: {name: Product recall, definition: "A product is called back or taken off sale as faulty or unsafe.", roles: [recaller, artifact, place], rams: false}
  competition.award.award: {name: Award, definition: "Someone receives a prize or an honour.", roles: [giver, recipient, prize, place], rams: false}
  competition.contest.win: {name: Win in a contest, definition: "One side beats another in a match, fight or race.", roles: [winner, loser, prize, place], rams: false}
  conflict.abduction.abduction: {name: Abduction, definition: "People are seized or held captive by someone with no legal authority.", roles: [abductor, victim, price, place], rams: false}
  conflict.attack.n/a: {name: Attack, definition: "Someone uses force against people or things, by means that are unstated or have no type of their own.", roles: [attacker, target, instrument, place]}
  conflict.attack.airstrikemissilestrike: {name: Air or missile strike, definition: "An attack by aircraft, drone, rocket or missile.", roles: [attacker, target, instrument, place]}
  conflict.attack.biologicalchemicalpoisonattack: {name: Poisoning or chemical attack, definition: "An attack with poison, chemicals or germs.", roles: [attacker, target, instrument, place]}
  conflict.attack.bombing: {name: Bombing, definition: "An attack with bombs, grenades or shells.", roles: [attacker, target, instrument, place]}
  conflict.attack.cyberattack: {name: Cyberattack, definition: "Someone breaks into or disables a computer system.", roles: [attacker, target, instrument, place], rams: false}
  conflict.attack.firearmattack: {name: Shooting, definition: "An attack with guns.", roles: [attacker, target, instrument, place]}
  conflict.attack.hanging: {name: Hanging, definition: "Someone is hanged, other than as a legal punishment.", roles: [attacker, target, instrument, place]}
  conflict.attack.invade: {name: Invasion, definition: "Armed forces enter another's territory.", roles: [attacker, target, instrument, place]}
  conflict.attack.selfdirectedbattle: {name: Battle, definition: "Sides fight a battle or a war, or an attacker turns the attack on themselves too.", roles: [attacker, target, instrument, place]}
  conflict.attack.setfire: {name: Arson, definition: "Someone sets a fire to do harm.", roles: [attacker, target, instrument, place]}
  conflict.attack.stabbing: {name: Stabbing, definition: "An attack with a blade.", roles: [attacker, target, instrument, place]}
  conflict.attack.stealrobhijack: {name: "Theft, robbery or hijacking", definition: "Someone takes property or a vehicle by force or stealth.", roles: [attacker, target, instrument, place, artifact]}
  conflict.attack.strangling: {name: Strangling, definition: "Someone is choked by another.", roles: [attacker, target, instrument, place]}
  conflict.demonstrate.n/a: {name: Protest, definition: "People protest in a way that is unstated or has no type of its own.", roles: [demonstrator, place]}
  conflict.demonstrate.marchprotestpoliticalgathering: {name: March or rally, definition: "People gather or march in public for a cause.", roles: [demonstrator, place]}
  conflict.demonstrate.riot: {name: Riot, definition: "A crowd turns violent in public.", roles: [demonstrator, place], rams: false}
  conflict.demonstrate.strike: {name: Labour strike, definition: "Workers stop work in protest.", roles: [demonstrator, place], rams: false}
  conflict.yield.n/a: {name: Yielding, definition: "One side gives way to another.", roles: [yielder, recipient, place]}
  conflict.yield.retreat: {name: Retreat, definition: "Forces pull back from a position.", roles: [retreater, origin, destination]}
  conflict.yield.surrender: {name: Surrender, definition: "Someone gives themselves up to an enemy or to the authorities.", roles: [surrenderer, recipient, place]}
  contact.collaborate.n/a: {name: Collaboration, definition: "Parties work together.", roles: [participant, place]}
  contact.collaborate.meet: {name: Collaboration in person, definition: "Parties work together, face to face.", roles: [participant, place]}
  contact.collaborate.correspondence: {name: Collaboration at a distance, definition: "Parties work together, by telephone, letter or message.", roles: [participant, place]}
  contact.commandorder.n/a: {name: Order, definition: "Someone orders or demands that another do something.", roles: [communicator, recipient, place]}
  contact.commandorder.meet: {name: Order in person, definition: "Someone orders or demands that another do something, face to face.", roles: [communicator, recipient, place]}
  contact.commandorder.correspondence: {name: Order at a distance, definition: "Someone orders or demands that another do something, by telephone, letter or message.", roles: [communicator, recipient, place]}
  contact.commandorder.broadcast: {name: Order in public, definition: "Someone orders or demands that another do something, before an audience or through the media.", roles: [communicator, recipient, place]}
  contact.commitmentpromiseexpressintent.n/a: {name: Promise, definition: "Someone promises or vows to do something.", roles: [communicator, recipient, place]}
  contact.commitmentpromiseexpressintent.meet: {name: Promise in person, definition: "Someone promises or vows to do something, face to face.", roles: [communicator, recipient, place]}
  contact.commitmentpromiseexpressintent.correspondence: {name: Promise at a distance, definition: "Someone promises or vows to do something, by telephone, letter or message.", roles: [communicator, recipient, place]}
  contact.commitmentpromiseexpressintent.broadcast: {name: Promise in public, definition: "Someone promises or vows to do something, before an audience or through the media.", roles: [communicator, recipient, place]}
  contact.discussion.n/a: {name: Discussion, definition: "Parties talk with each other.", roles: [participant, place]}
  contact.discussion.meet: {name: Discussion in person, definition: "Parties talk with each other, face to face.", roles: [participant, place]}
  contact.discussion.correspondence: {name: Discussion at a distance, definition: "Parties talk with each other, by telephone, letter or message.", roles: [participant, place]}
  contact.funeralvigil.n/a: {name: Mourning, definition: "People mourn or commemorate the dead.", roles: [participant, deceased, place]}
  contact.funeralvigil.meet: {name: Funeral or vigil, definition: "People gather to bury or remember the dead.", roles: [participant, deceased, place]}
  contact.mediastatement.n/a: {name: Media statement, definition: "Someone makes something public through the media.", roles: [communicator, recipient, place]}
  contact.mediastatement.broadcast: {name: Broadcast or post, definition: "Someone broadcasts, publishes or posts a message.", roles: [communicator, recipient, place]}
  contact.negotiate.n/a: {name: Negotiation, definition: "Parties bargain towards an agreement.", roles: [participant, place]}
  contact.negotiate.meet: {name: Negotiation in person, definition: "Parties bargain towards an agreement, face to face.", roles: [participant, place]}
  contact.negotiate.correspondence: {name: Negotiation at a distance, definition: "Parties bargain towards an agreement, by telephone, letter or message.", roles: [participant, place]}
  contact.prevarication.n/a: {name: Deception, definition: "Someone lies to or misleads another.", roles: [communicator, recipient, place]}
  contact.prevarication.meet: {name: Deception in person, definition: "Someone lies to or misleads another, face to face.", roles: [communicator, recipient, place]}
  contact.prevarication.correspondence: {name: Deception at a distance, definition: "Someone lies to or misleads another, by telephone, letter or message.", roles: [communicator, recipient, place]}
  contact.prevarication.broadcast: {name: Deception in public, definition: "Someone lies to or misleads another, before an audience or through the media.", roles: [communicator, recipient, place]}
  contact.publicstatementinperson.n/a: {name: Announcement, definition: "Someone formally announces or declares something.", roles: [communicator, recipient, place]}
  contact.publicstatementinperson.broadcast: {name: Speech, definition: "Someone addresses an audience or the press.", roles: [communicator, recipient, place]}
  contact.requestadvise.n/a: {name: Request or advice, definition: "Someone asks, urges or advises another to do something.", roles: [communicator, recipient, place]}
  contact.requestadvise.meet: {name: Request or advice in person, definition: "Someone asks, urges or advises another to do something, face to face.", roles: [communicator, recipient, place]}
  contact.requestadvise.correspondence: {name: Request or advice at a distance, definition: "Someone asks, urges or advises another to do something, by telephone, letter or message.", roles: [communicator, recipient, place]}
  contact.requestadvise.broadcast: {name: Request or advice in public, definition: "Someone asks, urges or advises another to do something, before an audience or through the media.", roles: [communicator, recipient, place]}
  contact.threatencoerce.n/a: {name: Threat, definition: "Someone threatens or coerces another.", roles: [communicator, recipient, place]}
  contact.threatencoerce.meet: {name: Threat in person, definition: "Someone threatens or coerces another, face to face.", roles: [communicator, recipient, place]}
  contact.threatencoerce.correspondence: {name: Threat at a distance, definition: "Someone threatens or coerces another, by telephone, letter or message.", roles: [communicator, recipient, place]}
  contact.threatencoerce.broadcast: {name: Threat in public, definition: "Someone threatens or coerces another, before an audience or through the media.", roles: [communicator, recipient, place]}
  disaster.accidentcrash.accidentcrash: {name: Crash, definition: "A vehicle crashes, sinks, derails or hits someone.", roles: [driverpassenger, vehicle, crashobject, place]}
  disaster.fireexplosion.fireexplosion: {name: Fire or explosion, definition: "Something burns or explodes, and the words do not present it as an attack.", roles: [fireexplosionobject, instrument, place]}
  disaster.naturaldisaster.n/a: {name: Natural disaster, definition: "A natural hazard with no type of its own strikes, such as a drought or a heat wave.", roles: [affected, place], rams: false}
  disaster.naturaldisaster.earthquake: {name: Earthquake, definition: "The ground shakes in an earthquake or an aftershock.", roles: [affected, magnitude, place], rams: false}
  disaster.naturaldisaster.eruption: {name: Eruption, definition: "A volcano erupts.", roles: [affected, place], rams: false}
  disaster.naturaldisaster.flood: {name: Flood or tsunami, definition: "Water covers land that is normally dry.", roles: [affected, place], rams: false}
  disaster.naturaldisaster.landslide: {name: Landslide or avalanche, definition: "Earth, rock or snow slides down a slope.", roles: [affected, place], rams: false}
  disaster.naturaldisaster.storm: {name: Storm, definition: "A storm, hurricane, tornado or blizzard strikes.", roles: [affected, place], rams: false}
  disaster.outage.outage: {name: Outage, definition: "Power, water, communications or another service fails or is disrupted.", roles: [service, affected, place], rams: false}
  disaster.outbreak.outbreak: {name: Outbreak, definition: "A disease spreads through a population.", roles: [disease, victim, place], rams: false}
  economy.change.n/a: {name: Market move, definition: "A price, index or economic figure changes, in no stated direction.", roles: [item, change, value, place], rams: false}
  economy.change.fall: {name: Fall in a price or figure, definition: "A price, index, rate or economic figure falls or is cut.", roles: [item, change, value, place], rams: false}
  economy.change.rise: {name: Rise in a price or figure, definition: "A price, index, rate or economic figure rises or is raised.", roles: [item, change, value, place], rams: false}
  economy.downturn.downturn: {name: Recession or financial crisis, definition: "An economy or a financial system goes through a slump.", roles: [place], rams: false}
  government.agreements.n/a: {name: "Agreement, unspecified", definition: "Parties do something about an agreement.", roles: [participant, place]}
  government.agreements.acceptagreementcontractceasefire: {name: Agreement, definition: "Parties reach or sign a deal, contract, treaty or ceasefire.", roles: [participant, place]}
  government.agreements.rejectnullifyagreementcontractceasefire: {name: Rejection of an agreement, definition: "A party refuses, cancels or leaves an agreement.", roles: [rejecternullifier, otherparticipant, place]}
  government.agreements.violateagreement: {name: Breach of an agreement, definition: "A party breaks the terms of an agreement.", roles: [violator, otherparticipant, place]}
  government.formation.n/a: {name: Formation of a government, definition: "A government or political entity takes shape.", roles: [gpe, founder, place]}
  government.formation.mergegpe: {name: Union or annexation, definition: "States or territories become one.", roles: [participant, place]}
  government.formation.startgpe: {name: Founding of a state, definition: "A state or territory is founded or becomes independent.", roles: [gpe, founder, place]}
  government.legislate.legislate: {name: Lawmaking, definition: "A law or regulation is passed, issued, changed or repealed.", roles: [governmentbody, law, place]}
  government.spy.spy: {name: Spying, definition: "Someone watches or listens to another in secret.", roles: [spy, observedentity, beneficiary, place]}
  government.vote.n/a: {name: Election or referendum, definition: "An election, referendum or other vote is held.", roles: [voter, candidate, ballot, result, place]}
  government.vote.castvote: {name: Voting, definition: "Voters cast their votes.", roles: [voter, candidate, ballot, result, place]}
  government.vote.violationspreventvote: {name: Interference with voting, definition: "Someone keeps people from voting, or rigs a vote.", roles: [preventer, voter, candidate, ballot, place]}
  inspection.sensoryobserve.n/a: {name: Search or observation, definition: "Someone searches for or keeps watch on a person or a thing.", roles: [observer, observedentity, place]}
  inspection.sensoryobserve.inspectpeopleorganization: {name: Check of people or organizations, definition: "Someone officially checks people or an organization.", roles: [inspector, inspectedentity, place]}
  inspection.sensoryobserve.monitorelection: {name: Election monitoring, definition: "Observers watch the conduct of a vote.", roles: [monitor, monitoredentity, place]}
  inspection.sensoryobserve.physicalinvestigateinspect: {name: Inspection, definition: "Someone examines or searches a site, an object or a body.", roles: [inspector, inspectedentity, place]}
  justice.arrestjaildetain.arrestjaildetain: {name: Arrest or detention, definition: "An authority takes or holds someone in custody.", roles: [jailer, detainee, crime, place]}
  justice.civilsuit.settle: {name: Settlement, definition: "Parties end a legal dispute by agreement.", roles: [plaintiff, defendant, money, place], rams: false}
  justice.civilsuit.sue: {name: Lawsuit, definition: "Someone brings or pursues a civil case.", roles: [plaintiff, defendant, judgecourt, crime, money, place], rams: false}
  justice.escape.escape: {name: Escape from custody, definition: "A prisoner or captive gets away.", roles: [detainee, origin, place], rams: false}
  justice.initiatejudicialprocess.n/a: {name: Prosecution, definition: "Someone is prosecuted, or a case takes a step with no type of its own.", roles: [prosecutor, defendant, judgecourt, crime, place]}
  justice.initiatejudicialprocess.appeal: {name: Appeal, definition: "A party asks a higher court to change a decision.", roles: [prosecutor, defendant, judgecourt, crime, place], rams: false}
  justice.initiatejudicialprocess.chargeindict: {name: Charge, definition: "Someone is formally accused of a crime.", roles: [prosecutor, defendant, judgecourt, crime, place]}
  justice.initiatejudicialprocess.plea: {name: Plea, definition: "A defendant pleads guilty or not guilty.", roles: [defendant, judgecourt, crime, place], rams: false}
  justice.initiatejudicialprocess.trialhearing: {name: Trial or hearing, definition: "A court hears a case.", roles: [prosecutor, defendant, judgecourt, crime, place]}
  justice.investigate.n/a: {name: Inquiry, definition: "Someone officially looks into a matter that is not presented as a crime.", roles: [investigator, defendant, place]}
  justice.investigate.investigatecrime: {name: Criminal investigation, definition: "An authority investigates a crime or questions a suspect.", roles: [investigator, defendant, crime, place]}
  justice.judicialconsequences.n/a: {name: Sentence or ruling, definition: "A court passes sentence or rules on a case.", roles: [judgecourt, defendant, crime, place]}
  justice.judicialconsequences.acquit: {name: Acquittal, definition: "A defendant is cleared, or the charges are dropped.", roles: [judgecourt, defendant, crime, place], rams: false}
  justice.judicialconsequences.convict: {name: Conviction, definition: "A court finds someone guilty.", roles: [judgecourt, defendant, crime, place]}
  justice.judicialconsequences.execute: {name: Execution, definition: "Someone is put to death as a punishment.", roles: [executioner, defendant, crime, place]}
  justice.judicialconsequences.extradite: {name: Extradition, definition: "A suspect or convict is handed to another jurisdiction.", roles: [extraditer, defendant, crime, origin, destination]}
  justice.judicialconsequences.fine: {name: Fine, definition: "A court or regulator orders someone to pay a penalty.", roles: [judgecourt, defendant, crime, money, place], rams: false}
  justice.release.release: {name: Release from custody, definition: "A prisoner or captive is let go, on bail, parole or otherwise.", roles: [jailer, detainee, price, place], rams: false}
  life.birth.birth: {name: Birth, definition: "A person is born.", roles: [child, place], rams: false}
  life.die.n/a: {name: Death, definition: "Someone dies, of a cause that the text does not give.", roles: [victim, place]}
  life.die.deathcausedbyviolentevents: {name: Violent death, definition: "Someone dies through deliberate violence.", roles: [killer, victim, instrument, place]}
  life.die.nonviolentdeath: {name: Death by accident or natural cause, definition: "Someone dies of illness, age, an accident or a disaster.", roles: [victim, place]}
  life.injure.n/a: {name: Injury, definition: "Someone is hurt by accident, or by a cause that the text does not give.", roles: [victim, injurer, place]}
  life.injure.illnessdegradationhungerthirst: {name: Hunger or thirst, definition: "People suffer from lack of food or water.", roles: [victim, place]}
  life.injure.illnessdegradationphysical: {name: Illness, definition: "Someone falls or is ill.", roles: [victim]}
  life.injure.injurycausedbyviolentevents: {name: Violent injury, definition: "Someone is hurt through deliberate violence.", roles: [injurer, victim, instrument, place]}
  life.marriage.divorce: {name: Divorce, definition: "A marriage is ended.", roles: [participant, place], rams: false}
  life.marriage.marry: {name: Marriage, definition: "People marry.", roles: [participant, place], rams: false}
  life.missing.missing: {name: Disappearance, definition: "People or their vessel go missing.", roles: [victim, place], rams: false}
  life.treatment.treatment: {name: Medical treatment, definition: "Someone is admitted to a hospital or clinic, treated or operated on.", roles: [patient, provider, place], rams: false}
  manufacture.artifact.n/a: {name: Making, definition: "Someone makes a thing.", roles: [manufacturer, artifact, instrument, place]}
  manufacture.artifact.build: {name: Construction, definition: "Someone builds a structure.", roles: [manufacturer, artifact, instrument, place]}
  manufacture.artifact.createintellectualproperty: {name: Creation of a work, definition: "Someone writes, films, composes, designs or invents something.", roles: [manufacturer, artifact, instrument, place]}
  manufacture.artifact.createmanufacture: {name: Manufacture, definition: "Someone produces goods.", roles: [manufacturer, artifact, instrument, place]}
  movement.transportartifact.n/a: {name: Movement of goods, definition: "Things are moved from one place to another.", roles: [transporter, artifact, vehicle, origin, destination]}
  movement.transportartifact.bringcarryunload: {name: Delivery, definition: "Someone carries, delivers or unloads things.", roles: [transporter, artifact, vehicle, origin, destination]}
  movement.transportartifact.disperseseparate: {name: Scattering of things, definition: "Things are spread out or split up.", roles: [transporter, artifact, vehicle, origin, destination]}
  movement.transportartifact.fall: {name: Fall of an object, definition: "A thing falls from a height.", roles: [artifact, origin, destination]}
  movement.transportartifact.grantentry: {name: Admission of goods, definition: "Things are allowed into a place.", roles: [transporter, artifact, origin, destination]}
  movement.transportartifact.hide: {name: Hiding of things, definition: "Someone hides things.", roles: [transporter, artifact, hidingplace, vehicle, origin]}
  movement.transportartifact.nonviolentthrowlaunch: {name: Throw or launch, definition: "A thing is thrown or launched, not as an attack.", roles: [transporter, artifact, vehicle, origin, destination]}
  movement.transportartifact.prevententry: {name: Goods kept out, definition: "Someone stops things from entering a place.", roles: [preventer, transporter, artifact, origin, destination]}
  movement.transportartifact.preventexit: {name: Goods kept in, definition: "Someone stops things from leaving a place.", roles: [preventer, transporter, artifact, origin, destination]}
  movement.transportartifact.receiveimport: {name: Import, definition: "Someone brings in goods from elsewhere.", roles: [transporter, artifact, vehicle, origin, destination]}
  movement.transportartifact.sendsupplyexport: {name: Shipment or export, definition: "Someone sends, supplies or exports goods.", roles: [transporter, artifact, vehicle, origin, destination]}
  movement.transportartifact.smuggleextract: {name: Smuggling of goods, definition: "Someone moves things secretly or illegally.", roles: [transporter, artifact, vehicle, origin, destination]}
  movement.transportperson.n/a: {name: Movement of people, definition: "People are sent, deployed, deported or otherwise moved.", roles: [transporter, passenger, vehicle, origin, destination]}
  movement.transportperson.bringcarryunload: {name: Transport of people, definition: "Someone carries or escorts people to a place.", roles: [transporter, passenger, vehicle, origin, destination]}
  movement.transportperson.disperseseparate: {name: Dispersal of people, definition: "People are scattered or split up.", roles: [transporter, passenger, vehicle, origin, destination]}
  movement.transportperson.evacuationrescue: {name: Evacuation or rescue, definition: "People are taken out of danger.", roles: [transporter, passenger, vehicle, origin, destination]}
  movement.transportperson.fall: {name: Fall of a person, definition: "Someone falls from a height.", roles: [passenger, origin, destination]}
  movement.transportperson.grantentryasylum: {name: Entry or asylum granted, definition: "Someone is allowed into a country or given refuge.", roles: [granter, transporter, passenger, origin, destination]}
  movement.transportperson.hide: {name: Hiding of people, definition: "Someone hides, or hides another.", roles: [transporter, passenger, hidingplace, vehicle, origin]}
  movement.transportperson.prevententry: {name: Entry refused, definition: "Someone stops people from entering a place.", roles: [preventer, transporter, passenger, origin, destination]}
  movement.transportperson.preventexit: {name: Exit prevented, definition: "Someone stops people from leaving a place.", roles: [preventer, transporter, passenger, origin, destination]}
  movement.transportperson.selfmotion: {name: Travel or flight, definition: "People travel, arrive, leave or flee of their own accord.", roles: [transporter, vehicle, origin, destination]}
  movement.transportperson.smuggleextract: {name: Smuggling of people, definition: "Someone moves people secretly or illegally.", roles: [transporter, passenger, vehicle, origin, destination]}
  personnel.elect.n/a: {name: Candidacy, definition: "Someone stands or is nominated for elected office.", roles: [voter, candidate, place]}
  personnel.elect.winelection: {name: Election win, definition: "Someone is elected.", roles: [voter, candidate, place]}
  personnel.endposition.n/a: {name: End of a job, definition: "Someone leaves a post, and the text does not say by whose choice.", roles: [employee, placeofemployment, place]}
  personnel.endposition.firinglayoff: {name: Dismissal or layoff, definition: "An employer ends someone's job, or cuts jobs.", roles: [employee, placeofemployment, place]}
  personnel.endposition.quitretire: {name: Resignation or retirement, definition: "Someone gives up a post.", roles: [employee, placeofemployment, place]}
  personnel.startposition.n/a: {name: Start of a job, definition: "Someone joins an organization or takes up a post.", roles: [employee, placeofemployment, place]}
  personnel.startposition.hiring: {name: Hiring or appointment, definition: "An employer hires, signs, appoints or promotes someone.", roles: [employee, placeofemployment, place, price]}
  personnel.suspension.suspension: {name: Suspension, definition: "Someone is barred from their work or sport, or put on leave, for a time.", roles: [employee, placeofemployment, place], rams: false}
  transaction.transaction.n/a: {name: Transaction, definition: "Parties exchange something unspecified.", roles: [participant, beneficiary, place]}
  transaction.transaction.embargosanction: {name: Sanctions, definition: "Someone restricts dealings with another by sanctions, an embargo or a boycott.", roles: [preventer, giver, recipient, artifactmoney, place]}
  transaction.transaction.giftgrantprovideaid: {name: Aid, definition: "Someone gives help of an unstated kind.", roles: [giver, recipient, beneficiary, place]}
  transaction.transaction.transfercontrol: {name: Change of control, definition: "A territory or facility is captured or handed over.", roles: [giver, recipient, beneficiary, territoryorfacility, place]}
  transaction.transfermoney.n/a: {name: Transfer of money, definition: "Money changes hands, as an investment or in a way with no type of its own.", roles: [giver, recipient, beneficiary, money, place]}
  transaction.transfermoney.borrowlend: {name: Loan, definition: "Someone lends or borrows money.", roles: [giver, recipient, beneficiary, money, place]}
  transaction.transfermoney.embargosanction: {name: Freezing of funds, definition: "Someone blocks payments or freezes funds.", roles: [preventer, giver, recipient, money, place]}
  transaction.transfermoney.giftgrantprovideaid: {name: Donation or grant, definition: "Someone gives money as a gift, grant or bailout.", roles: [giver, recipient, beneficiary, money, place]}
  transaction.transfermoney.payforservice: {name: Payment, definition: "Someone pays for work, a service or a debt.", roles: [giver, recipient, beneficiary, money, place]}
  transaction.transfermoney.purchase: {name: Payment for goods, definition: "Money is paid in a purchase.", roles: [giver, recipient, beneficiary, money, place]}
  transaction.transferownership.n/a: {name: Change of ownership, definition: "Property is confiscated, swapped or otherwise changes hands.", roles: [giver, recipient, beneficiary, artifact, place, price]}
  transaction.transferownership.borrowlend: {name: Loan or lease of goods, definition: "Someone lends, borrows or rents a thing.", roles: [giver, recipient, beneficiary, artifact, place, price]}
  transaction.transferownership.embargosanction: {name: Trade ban, definition: "Someone bans trade in certain goods.", roles: [preventer, giver, recipient, artifact, place]}
  transaction.transferownership.giftgrantprovideaid: {name: Gift of goods, definition: "Someone gives things away.", roles: [giver, recipient, beneficiary, artifact, place]}
  transaction.transferownership.purchase: {name: Purchase or sale, definition: "Goods, property or a company are bought or sold.", roles: [giver, recipient, beneficiary, artifact, place, price]}

roles:
  abductor: {name: Abductor, definition: "Who seizes or holds the captive."}
  affected: {name: Affected, definition: "The people or things that it strikes or cuts off."}
  artifact: {name: Thing, definition: "The object, goods, product or work concerned."}
  artifactmoney: {name: Goods or money, definition: "What may not be traded or paid."}
  attacker: {name: Attacker, definition: "Who carries out the attack."}
  ballot: {name: Ballot, definition: "The ballot, or the question voted on."}
  beneficiary: {name: Beneficiary, definition: "A third party for whom it is done."}
  candidate: {name: Candidate, definition: "Who stands for election or is voted for."}
  change: {name: Change, definition: "By how much the figure moves."}
  child: {name: Child, definition: "Who is born."}
  closer: {name: Closed by, definition: "Who shuts it."}
  communicator: {name: Speaker, definition: "Who speaks or writes."}
  crashobject: {name: Hit, definition: "What or whom the vehicle hits."}
  crime: {name: Offence, definition: "The crime or wrong at issue."}
  damager: {name: Damaged by, definition: "Who or what does the damage."}
  damagerdestroyer: {name: Damaged or destroyed by, definition: "Who or what does the harm."}
  debtor: {name: Debtor, definition: "Who cannot pay their debts."}
  deceased: {name: Deceased, definition: "Who is mourned."}
  defendant: {name: Defendant, definition: "Who is suspected, accused, sued or judged."}
  demonstrator: {name: Protester, definition: "Who protests, riots or strikes."}
  destination: {name: Destination, definition: "Where the movement ends or is headed."}
  destroyer: {name: Destroyed by, definition: "Who or what destroys it."}
  detainee: {name: Detainee, definition: "Who is or was held."}
  disease: {name: Disease, definition: "The illness that spreads."}
  driverpassenger: {name: Driver or passenger, definition: "Who is in the vehicle."}
  employee: {name: Employee, definition: "Who holds the job, or the jobs concerned."}
  executioner: {name: Executioner, definition: "Who carries out the execution."}
  extraditer: {name: Extradited by, definition: "Who hands the person over."}
  fireexplosionobject: {name: Burnt or exploded, definition: "What burns or explodes."}
  founder: {name: Founder, definition: "Who sets it up."}
  giver: {name: Giver, definition: "Who gives, pays, lends, sells or loses it."}
  governmentbody: {name: Lawmaker, definition: "Who makes the law."}
  gpe: {name: State, definition: "The state, territory or government formed."}
  granter: {name: Granted by, definition: "Who allows entry."}
  hidingplace: {name: Hiding place, definition: "Where the person or thing is hidden."}
  injurer: {name: Injured by, definition: "Who causes the injury."}
  inspectedentity: {name: Inspected, definition: "Who or what is examined."}
  inspector: {name: Inspector, definition: "Who examines."}
  instrument: {name: Instrument, definition: "The weapon, tool or means used."}
  investigator: {name: Investigator, definition: "Who investigates."}
  item: {name: Price or figure, definition: "The price, share, index or figure that moves."}
  jailer: {name: Held by, definition: "Who arrests, holds or releases the person."}
  judgecourt: {name: Court, definition: "The judge, jury, court or regulator."}
  killer: {name: Killer, definition: "Who causes the death."}
  law: {name: Law, definition: "The law, bill or rule."}
  loser: {name: Loser, definition: "Who is beaten."}
  magnitude: {name: Magnitude, definition: "The stated strength of the earthquake."}
  manufacturer: {name: Maker, definition: "Who makes or releases the thing."}
  money: {name: Money, definition: "The sum or funds concerned."}
  monitor: {name: Monitor, definition: "Who watches the vote."}
  monitoredentity: {name: Monitored, definition: "The vote or body that is watched."}
  observedentity: {name: Observed, definition: "Who or what is watched or looked for."}
  observer: {name: Observer, definition: "Who watches or searches."}
  organization: {name: Organization, definition: "The company, body or facility concerned."}
  origin: {name: Origin, definition: "Where the movement starts."}
  otherparticipant: {name: Other party, definition: "Another party to the agreement."}
  participant: {name: Participant, definition: "One of the parties.", limit: 2}
  passenger: {name: Person moved, definition: "Who is carried, moved or stopped, or who falls."}
  patient: {name: Patient, definition: "Who is treated."}
  place: {name: Place, definition: "Where it happens."}
  placeofemployment: {name: Employer, definition: "The organization in which the job is held."}
  plaintiff: {name: Plaintiff, definition: "Who brings the case."}
  preventer: {name: Prevented by, definition: "Who stops or forbids it."}
  price: {name: Price, definition: "The money paid or asked in exchange, such as a purchase price, pay, bail or a ransom."}
  prize: {name: Prize, definition: "The award, title or contest won."}
  prosecutor: {name: Prosecutor, definition: "Who brings the charge."}
  provider: {name: Treated by, definition: "The doctor, hospital or clinic that gives the care."}
  recaller: {name: Recalled by, definition: "Who calls the product back."}
  recipient: {name: Recipient, definition: "Who receives the thing, money, message or surrender; in a sale, the buyer."}
  rejecternullifier: {name: Rejected by, definition: "Who refuses or cancels the agreement."}
  repairer: {name: Repaired by, definition: "Who mends it."}
  result: {name: Result, definition: "The outcome of the vote."}
  retreater: {name: Retreating side, definition: "Who pulls back."}
  service: {name: Service, definition: "The service or network that fails."}
  spy: {name: Spy, definition: "Who spies."}
  surrenderer: {name: Surrendering side, definition: "Who gives up."}
  target: {name: Target, definition: "Who or what is attacked."}
  territoryorfacility: {name: Territory or facility, definition: "The land or site whose control changes."}
  transporter: {name: Mover, definition: "Who moves something or someone, or travels."}
  value: {name: New level, definition: "The level that the figure reaches."}
  vehicle: {name: Vehicle, definition: "The vehicle involved."}
  victim: {name: Victim, definition: "Who dies, is hurt, falls ill, is taken or goes missing."}
  violator: {name: Broken by, definition: "Who breaks the agreement."}
  voter: {name: Voter, definition: "Who votes."}
  winner: {name: Winner, definition: "Who wins."}
  yielder: {name: Yielding side, definition: "Who gives way."}
