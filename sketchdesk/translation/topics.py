"""The Quick, Draw! words by topic, and other names for them."""


def _words(text: str) -> list[str]:
    return [" ".join(word.split()) for word in text.split(",")]


TOPICS = {
    "Animals": _words(
        """animal migration, ant, bat, bear, bee, bird, butterfly, camel, cat, cow, crab, crocodile, dog, dolphin,
        dragon, duck, elephant, feather, fish, flamingo, frog, giraffe, hedgehog, horse, kangaroo, lion, lobster,
        monkey, mosquito, mouse, octopus, owl, panda, parrot, penguin, pig, rabbit, raccoon, rhinoceros, scorpion,
        sea turtle, shark, sheep, snail, snake, spider, squirrel, swan, tiger, whale, zebra"""
    ),
    "Food": _words(
        """apple, asparagus, banana, birthday cake, blackberry, blueberry, bread, broccoli, cake, carrot, cookie,
        donut, grapes, hamburger, hot dog, ice cream, lollipop, mushroom, onion, peanut, pear, peas, pineapple, pizza,
        popsicle, potato, sandwich, steak, strawberry, string bean, watermelon"""
    ),
    "Kitchen": _words(
        """bottlecap, coffee cup, cooler, cup, dishwasher, fork, frying pan, knife, microwave, mug, oven, sink, spoon,
        stove, teapot, toaster, wine bottle, wine glass"""
    ),
    "Home": _words(
        """alarm clock, basket, bathtub, bed, bench, broom, bucket, candle, ceiling fan, chair, chandelier, clock,
        couch, door, dresser, fan, fireplace, floor lamp, hot tub, hourglass, house plant, key, lantern, light bulb,
        mailbox, picture frame, pillow, power outlet, stairs, table, toilet, toothbrush, toothpaste, vase,
        washing machine"""
    ),
    "Nature": _words(
        """beach, bush, cactus, campfire, cloud, flower, garden, grass, hurricane, leaf, lightning, moon, mountain,
        ocean, palm tree, pond, rain, rainbow, river, snowflake, snowman, star, sun, tornado, tree"""
    ),
    "Vehicles": _words(
        """aircraft carrier, airplane, ambulance, bicycle, bulldozer, bus, canoe, car, cruise ship, firetruck,
        flying saucer, helicopter, hot air balloon, motorbike, parachute, pickup truck, police car, sailboat,
        school bus, speedboat, submarine, tractor, train, truck, van, wheel"""
    ),
    "Places": _words(
        """barn, bridge, castle, church, fence, fire hydrant, hospital, house, jail, lighthouse, skyscraper,
        stop sign, streetlight, tent, The Eiffel Tower, The Great Wall of China, traffic light, windmill"""
    ),
    "People": _words(
        """angel, arm, beard, brain, ear, elbow, eye, face, finger, foot, goatee, hand, knee, leg, mermaid, moustache,
        mouth, nose, skull, smiley face, The Mona Lisa, toe, tooth, yoga"""
    ),
    "Clothes": _words(
        """backpack, belt, bowtie, bracelet, camouflage, crown, eyeglasses, flip flops, hat, helmet, jacket, lipstick,
        necklace, pants, purse, shoe, shorts, sock, suitcase, sweater, t-shirt, umbrella, underwear, wristwatch"""
    ),
    "Tools": _words(
        """anvil, axe, bandage, binoculars, cannon, compass, drill, flashlight, garden hose, hammer, ladder, lighter,
        matches, nail, paint can, pliers, rake, rifle, saw, scissors, screwdriver, shovel, stethoscope, stitches,
        sword, syringe"""
    ),
    "Desk": _words(
        """book, calculator, calendar, camera, cell phone, computer, crayon, envelope, eraser, keyboard, laptop, map,
        marker, paintbrush, paper clip, passport, pencil, postcard, remote control, spreadsheet, telephone,
        television"""
    ),
    "Music": _words(
        """cello, clarinet, drums, guitar, harp, headphones, megaphone, microphone, piano, radio, saxophone, stereo,
        trombone, trumpet, violin"""
    ),
    "Play": _words(
        """baseball, baseball bat, basketball, boomerang, diving board, dumbbell, golf club, hockey puck,
        hockey stick, pool, roller coaster, rollerskates, see saw, skateboard, sleeping bag, snorkel, soccer ball,
        swing set, teddy-bear, tennis racquet, waterslide"""
    ),
    "Shapes": _words("circle, diamond, hexagon, line, octagon, square, squiggle, triangle, zigzag"),
}

_OTHER_NAMES = """airplane: aeroplane, plane, jet, aircraft; alarm clock: alarm; backpack: rucksack; bandage: plaster;
    bathtub: bath, tub; bee: wasp, bumblebee; bicycle: bike; bird: sparrow, chick; book: notebook; bread: loaf, toast;
    bucket: pail; bus: coach; butterfly: moth; campfire: fire, bonfire; canoe: kayak; car: automobile, auto;
    castle: palace, fort; cat: kitten, kitty; cell phone: mobile phone, mobile, smartphone, phone; chair: seat;
    church: chapel; circle: ring, ball; computer: pc, monitor; cookie: biscuit; couch: sofa, settee; cow: bull, calf;
    crocodile: alligator; cruise ship: ship, liner; diamond: gem, jewel; dog: puppy, hound; donut: doughnut;
    dresser: chest of drawers; drums: drum; duck: duckling; envelope: letter, mail; eraser: rubber;
    eyeglasses: glasses, spectacles; face: head; firetruck: fire engine; fish: goldfish; flashlight: torch;
    flip flops: sandals; floor lamp: lamp; flower: daisy, blossom; flying saucer: ufo, spaceship; frog: toad;
    frying pan: pan, skillet; hamburger: burger; hat: cap; horse: pony; hot air balloon: balloon;
    house: home, cottage; house plant: plant, pot plant; jacket: coat; jail: prison; light bulb: bulb;
    lightning: thunderbolt; mailbox: postbox; monkey: ape; motorbike: motorcycle; mountain: hill; mouse: rat;
    moustache: mustache; mouth: lips; mushroom: toadstool; ocean: sea, waves; pants: trousers, jeans; pencil: pen;
    pig: piglet, hog; pillow: cushion; popsicle: ice lolly; power outlet: socket; purse: handbag, bag;
    rabbit: bunny, hare; rhinoceros: rhino; rifle: gun; sailboat: boat, yacht; sea turtle: turtle, tortoise;
    sheep: lamb; shoe: sneaker, boot; shovel: spade; smiley face: smiley, smile; snake: serpent;
    soccer ball: football; stairs: staircase, steps; stove: cooker; streetlight: lamp post;
    suitcase: luggage, briefcase; sweater: jumper, pullover; swing set: swing; t-shirt: shirt; table: desk;
    teapot: kettle; teddy-bear: teddy; television: tv; tennis racquet: tennis racket, racket;
    The Eiffel Tower: Eiffel Tower; The Mona Lisa: Mona Lisa; The Great Wall of China: Great Wall; tornado: twister;
    train: locomotive; truck: lorry; violin: fiddle; wine bottle: bottle; wine glass: glass, goblet;
    wristwatch: watch"""
SYNONYMS = {word.strip(): _words(names) for word, names in (each.split(":") for each in _OTHER_NAMES.split(";"))}

# These are often drawn with letters or figures on them, which a mirror would spoil.
LETTERED = set(
    _words(
        """alarm clock, ambulance, book, calculator, calendar, clock, compass, hospital, paint can, passport,
        police car, postcard, school bus, spreadsheet, stop sign, toothpaste, wristwatch"""
    )
)
