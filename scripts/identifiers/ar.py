"""Text for telling Arabic dialects from each other, MSA and other languages in Arabic script."""

import csv
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from spacy_dialnorm.files.lines import read_lines
from spacy_dialnorm.labels import DOMAIN, FOREIGN, HINT, UNNAMED, split_domain
from spacy_dialnorm.text.arabic import REGIONS, plain_alefs

from .. import ASSETS
from ..labelled import Post
from ..posts import read_posts
from ..resources import lebanese_dev, read_table, without_marks, word_frequencies
from . import texts
from .texts import Material, news, numbered, relabelled, text, training

MSA = "MSA"
COUNTRIES = {
    "BEI": "JO LB PS SY",
    "CAI": "EG SD",
    "DOH": "AE BH IQ KW OM QA SA YE",
    "RAB": "DZ MA MR",
    "TUN": "LY TN",
}
CITY_REGIONS = {city: REGIONS[city] for city in (*COUNTRIES, MSA)}
ALIASES = {country: city for city, countries in COUNTRIES.items() for country in countries.split()}
LEVANT, NILE, GULF, MOROCCO, TUNISIA = (f"{city}{DOMAIN}posts" for city in COUNTRIES)
IRAQ, STANDARD_POSTS = f"DOH{DOMAIN}iraq", f"{MSA}{DOMAIN}posts"
# The class for each label of the model-labelled text.
CLASSES = {name: f"{city}{DOMAIN}posts" for name, city in ALIASES.items()}
CLASSES |= {city: f"{city}{DOMAIN}posts" for city in COUNTRIES}
CLASSES |= {"Levant": LEVANT, "Nile": NILE, "Gulf": GULF, "Iraq": IRAQ, "IQ": IRAQ}
PRIORS = {MSA: 0.7, FOREIGN: 0.2, UNNAMED: 0.7, "BEI": 1.8, "CAI": 1.6, "DOH": 2.7}
PRIORS |= {"RAB": 1.8, "TUN": 1.8, STANDARD_POSTS: 0.3, LEVANT: 0.75, GULF: 0.9, IRAQ: 0.25}
PRIORS |= dict.fromkeys([NILE, MOROCCO, TUNISIA], 0.65)
# Corpora of one dialect, mixed with MSA: the class, and every how many lines to take.
CORPORA = {
    "shami/Data/Palestinian.txt": (LEVANT, 2),
    "shami/Data/jordinian.txt": (LEVANT, 2),
    "arbanking77/Banking77_Arabized_PAL_test.csv": (LEVANT, 8),
    "flores200-ar/apc_Arab.devtest": (LEVANT, 1),
    "flores200-ar/ajp_Arab.devtest": (LEVANT, 2),
    "oldi-seed/arz_Arab": (NILE, 6),
    "flores200-ar/arz_Arab.devtest": (NILE, 2),
    "sa-irony/SaudiIrony.csv": (GULF, 1),
    "arbanking77/Banking77_Arabized_Saudi_test.csv": (GULF, 8),
    "iq-ciad/Annotated_Tweets_Before_Preprocessing.txt": (IRAQ, 1),
    "flores200-ar/acm_Arab.devtest": (IRAQ, 2),
    "oldi-seed/ary_Arab": (MOROCCO, 5),
    "flores200-ar/ary_Arab.devtest": (MOROCCO, 2),
    "arbanking77/Banking77_Arabized_Moroccan_test.csv": (MOROCCO, 5),
    "tn-tsac/train_neg.txt": (TUNISIA, 1),
    "tn-tsac/train_pos.txt": (TUNISIA, 1),
    "tn-tsac/test_neg.txt": (TUNISIA, 1),
    "tn-tsac/test_pos.txt": (TUNISIA, 1),
    "flores200-ar/aeb_Arab.devtest": (TUNISIA, 2),
    "arbanking77/Banking77_Arabized_Tunisian_test.csv": (TUNISIA, 2),
}
STANDARD_CORPORA = {
    "flores200-ar/arb_Arab.devtest": 1,
    "arbanking77/Banking77_Arabized_MSA_test.csv": 6,
}
ARSARCASM = {"msa": MSA, "egypt": NILE, "gulf": GULF, "levant": LEVANT, "magreb": MOROCCO}
TATOEBA = {"ara": MSA, "arq": MOROCCO, "ary": MOROCCO, "arz": NILE, "afb": GULF, "acm": IRAQ}
# A longer text needs more typical words to count as dialect.
WORDS_TO_A_MARKER = 16
HINT_COPIES, SEEDED_COPIES = 12, 3


def careless(line: str, degree: int) -> str:
    """As people type: from 1 without hamzas on alefs, and from 2 with ه for ة."""
    line = plain_alefs(line) if degree > 0 else line
    return line.replace("ة", "ه") if degree > 1 else line


def keys(line: str) -> list[str]:
    """The words, without the differences that careless spelling makes."""
    return texts.WORD.findall(careless(without_marks(line), 2).replace("ى", "ي"))


def _counts_by_standardness(posts: Iterable[Post]) -> tuple[Counter[str], Counter[str]]:
    """The words of the texts in MSA, and of the others."""
    counts: tuple[Counter[str], Counter[str]] = Counter(), Counter()
    for post in posts:
        counts[post.label != MSA].update(keys(post.source))
    return counts


def madar(split: str) -> list[Post]:
    rows = read_table(f"madar-coda/{split}.tsv")
    return [text(raw, city, f"madar {number}") for number, _, city, raw, _ in rows]


def model_written(name: str) -> list[Post]:
    rows = read_table(f"arabic_{name}.tsv")
    return [text(line, label, f"{name} {number}") for number, (label, line) in enumerate(rows)]


def public_text() -> Iterator[Post]:
    """Each line with the class that its corpus suggests, which is often wrong."""
    for name, (label, step) in CORPORA.items():
        yield from numbered(read_posts(name), label, name)[::step]
    name = "naous-dialogues/dataset.csv"
    for number, line in enumerate(read_posts(name)):
        yield text(line, (LEVANT, NILE, GULF)[number % 6 // 2], f"{name} {number // 6}")
    yield from arsarcasm()


def arsarcasm() -> Iterator[Post]:
    for name in ("arsarcasm-v2/training_data.csv", "arsarcasm-v2/testing_data.csv"):
        with (ASSETS / name).open(encoding="utf-8", newline="") as file:
            for number, (row, line) in enumerate(zip(csv.DictReader(file), read_posts(name))):
                yield text(line, ARSARCASM[row["dialect"]], f"{name} {number}")


def tatoeba() -> list[Post]:
    name = "tatoeba-ar/tatoeba-test-v2021-08-07.ara"
    rows = enumerate(zip(read_posts(name), read_posts(f"{name}.labels")))
    return [text(line, TATOEBA[code], f"{name} {n}") for n, (line, code) in rows if code in TATOEBA]


class Markers:
    """The words that MSA hardly has, with the classes that they are typical of."""

    def __init__(self, listed: Iterable[Post], labelled: list[Post], tweets: list[Post]) -> None:
        """`labelled` has sure labels. `tweets` has noisy ones, but shows MSA's topics."""
        standard, dialect = _counts_by_standardness(labelled)
        standard_tweets, dialect_tweets = _counts_by_standardness(tweets)
        ratio = dialect.total() / standard.total()
        self._classes: dict[str, set[str]] = {
            word: set()
            for word, count in dialect.items()
            if count >= 8 and count > 20 * ratio * (standard[word] + 0.2)
        }
        for post in listed:
            for word in keys(post.source):
                if standard[word] < 3 or word in self._classes:
                    self._classes.setdefault(word, set()).add(CLASSES[post.label])
        totals = standard_tweets.total(), dialect_tweets.total(), dialect.total()
        for word, count in standard_tweets.items():
            rate = max(dialect_tweets[word] / totals[1], dialect[word] / totals[2])
            if count >= 4 and rate < 2.5 * count / totals[0]:
                self._classes.pop(word, None)

    def __contains__(self, key: str) -> bool:
        return key in self._classes

    def votes(self, line: str) -> Counter[str]:
        return Counter(name for key in keys(line) for name in sorted(self._classes.get(key, ())))

    def plain_class(self, line: str) -> str | None:
        """The class that a text's words point to by a wide margin, if there is one."""
        (first, most), (_, next_most), *_ = [*self.votes(line).most_common(2), ("", 0), ("", 0)]
        return first if most >= next_most + 2 else None

    def confirm(self, post: Post) -> bool:
        """Whether a text's words bear out its label."""
        words, votes = keys(post.source), self.votes(post.source)
        if post.label == MSA:
            return len(words) > 4 and not any(word in self for word in words)
        least = 1 + len(words) // WORDS_TO_A_MARKER
        return len(words) > 2 and votes[post.label] >= max([least, *votes.values()])


def with_class(post: Post, markers: Markers) -> Post:
    if post.document.startswith("madar"):
        return post
    if post.label == "Maghreb":
        votes = markers.votes(post.source)
        guess = TUNISIA if votes[TUNISIA] > votes[MOROCCO] else MOROCCO
        return post._replace(label=CORPORA.get(post.document.split()[0], [guess])[0])
    return post._replace(label=CLASSES.get(post.label, post.label))


def sorted_out(public: Iterable[Post], markers: Markers, rng: random.Random) -> Iterator[Post]:
    """The public texts whose words show their class."""
    for post in public:
        source, words = post.document.split("/")[0], keys(post.source)
        is_long = source in ("sa-irony", "iq-ciad") and len(words) > 14
        if markers.confirm(post):
            yield post._replace(label=STANDARD_POSTS) if post.label == MSA else post
        elif source == "arsarcasm-v2" and (label := markers.plain_class(post.source)):
            yield post._replace(label=label)
        elif source == "shami" and len(words) > 2:
            # Its posts are dialect even where they have no typical word.
            yield post._replace(label=UNNAMED)
        elif is_long and rng.random() < 0.5 and markers.confirm(post._replace(label=MSA)):
            yield post._replace(label=STANDARD_POSTS)


def typical_words(listed: list[Post], neutral: list[Post], rng: random.Random) -> Iterator[Post]:
    """The listed words as hints, and put into posts that show no dialect of their own."""
    for post in listed:
        words, label = post.source.split(), CLASSES[post.label]
        for copy in range(HINT_COPIES):
            rng.shuffle(words)
            for start in range(0, len(words), 4):
                hint = careless(" ".join(words[start : start + 4]), rng.randrange(3))
                yield text(hint, HINT + label, "")
                if post.label in COUNTRIES:
                    yield text(hint, HINT + post.label, "")
                elif copy < SEEDED_COPIES:
                    host = rng.choice(neutral)
                    line = host.source.split()
                    line = line[texts.window(len(line), rng)]
                    for word in hint.split():
                        line.insert(rng.randint(0, len(line)), word)
                    yield text(line, label, host.document)


def usual_spellings(frequencies: Mapping[str, float]) -> dict[str, str]:
    """Careless spellings, each with a careful one that is more common."""
    usual = {careless(word, 2): word for word in reversed(list(frequencies))}
    return {key: word for key, word in usual.items() if key != word}


def respelled(
    posts: Iterable[Post], usual: Mapping[str, str], rng: random.Random
) -> Iterator[Post]:
    """Each dialect in careful and careless spelling, or a corpus's habits would decide the class.

    MSA is mostly made careful, since a careless post gains from being normalized.
    """
    for post in posts:
        line, chance = post.source, rng.random()
        if post.label not in COUNTRIES and not post.label.startswith(HINT):
            is_standard = split_domain(post.label)[0] == MSA
            if chance < (0.97 if is_standard else 0.4) and line == careless(line, 2):
                line = texts.WORD.sub(lambda word: usual.get(word[0], word[0]), line)
            if chance > (0.9 if is_standard else 0.6):
                line = careless(line, 1 if is_standard else rng.randint(1, 2))
            line = line if rng.random() < 0.2 else without_marks(line)
        yield post._replace(source=line)


def surely_labelled() -> list[Post]:
    """The training text whose labels need no checking."""
    posts = madar("train") + model_written("posts")
    posts += training(texts.written("ar") + tatoeba() + news("arb", MSA))
    for name, step in STANDARD_CORPORA.items():
        posts += numbered(read_posts(name), MSA, name)[::step]
    return posts


def material() -> Material:
    rng = random.Random(0)
    listed, labelled = model_written("words"), surely_labelled()
    markers = Markers(listed, labelled, training(arsarcasm()))
    seen = {post.source for post in texts.written("ar")}
    public = [post for post in training(public_text()) if post.source not in seen]
    posts = [with_class(post, markers) for post in labelled]
    posts += sorted_out(public, markers, rng)
    plain = (post for post in public if post.label != MSA and not markers.votes(post.source))
    posts += typical_words(listed, [post for post in plain if len(keys(post.source)) > 4], rng)

    frequencies = word_frequencies("ar", 250_000)
    usual = usual_spellings(frequencies)
    word_list = {
        word: share
        for word, share in frequencies.items()
        if keys(word)[0] not in markers and not usual.get(word, "").endswith("ة")
    }
    posts = [*respelled(posts, usual, rng), *texts.drawn_from(word_list, 8000, HINT + MSA, rng)]
    others = texts.drawn("fa", 1500, FOREIGN) + texts.drawn("ur", 700, FOREIGN)
    for code in ("fas", "urd", "pus", "snd-Arab", "ckb-Arab", "uig"):
        for post in training(news(code, FOREIGN))[::2]:
            words = post.source.split()
            others.append(text(words[texts.window(len(words), rng)], FOREIGN, post.document))
    # The model must not learn to read Latin letters, or English would get an Arabic label.
    posts = [post._replace(source=re.sub(r"\S*[A-Za-z]\S*", "", post.source)) for post in posts]
    return Material(posts + others, word_list, PRIORS, CITY_REGIONS, ALIASES)


def tweets(group: str, label: str) -> list[Post]:
    lines = read_lines(ASSETS / f"qcri-pos/seg_plus_pos_{group}.txt")
    words = defaultdict(list)
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        if row["Word"] not in (None, "EOS"):
            words[row["SentID"]].append(row["Word"])
    return [text(tweet, label, number) for number, tweet in words.items()]


def development_sets() -> dict[str, list[Post]]:
    groups = {"lev": "BEI", "egy": "CAI", "glf": "DOH", "mgr": "RAB"}
    sets = {"MADAR dev": madar("dev")}
    for group, city in groups.items():
        sets[f"QCRI tweets, {CITY_REGIONS[city]}"] = tweets(group, CITY_REGIONS[city])
    held_out = texts.development(texts.written("ar"))
    for label in ("Levant", "Nile", "Gulf", "Iraq", "Maghreb", MSA):
        region = CITY_REGIONS.get(split_domain(CLASSES.get(label, label))[0], label)
        own = (post for post in held_out if post.label == label)
        sets[f"Held-out posts, {label}"] = relabelled(own, region)
    lebanese = lebanese_dev()
    sets["Lebanese posts"] = numbered((post["original"] for post in lebanese), "Levant", "shami")
    padt = texts.treebank("ud-ar_padt/ar-ud-dev.conllu", MSA)
    sets["UD PADT dev"] = [post._replace(source=without_marks(post.source)) for post in padt]
    markers = Markers(model_written("words"), surely_labelled(), training(arsarcasm()))
    in_msa = (post for post in texts.development(arsarcasm()) if post.label == MSA)
    sets["Held-out MSA tweets with no dialect word"] = list(filter(markers.confirm, in_msa))
    sets["Held-out Tatoeba, MSA"] = [p for p in texts.development(tatoeba()) if p.label == MSA]
    for name, code in (("Persian", "fas"), ("Pashto", "pus")):
        sets[f"Held-out {name} news"] = texts.development(news(code, FOREIGN))
    return sets
