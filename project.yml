title: spacy-dialnorm
description: >-
  Builds a bundled model from public corpora. `spacy project run all` builds the Arabic one;
  add `. --vars.lang sv` (or de, nb) for another. See docs/development.md.

vars:
  lang: ar
  # The split to score: dev or test.
  split: dev
  # A folder with the same files as assets/, to copy from on a machine with no network.
  local_data: ""
  # The papers' workflows: small runs on two cores, and paper needs a GPU.
  size: small
  gpu: -1
  # Your own corpus for paper-swedish, in any format. Empty means SweDia.
  corpus: ""

directories: [assets, configs, corpus, metrics, packages, scripts, training]

workflows:
  all: [fetch, convert, train, evaluate, package]
  tagging: [fetch-tagging, train-taggers, evaluate-tagging]
  paper-arabic: [fetch-arabic, compare-arabic]
  paper-swedish: [fetch-swedish, compare-swedish]

commands:
  - name: fetch
    help: Download or copy the language's corpora, and verify their checksums.
    script:
      - python -m scripts.fetch ${vars.lang} ${vars.split} --local=${vars.local_data}
    outputs:
      - assets/verified/${vars.lang}.md5
    no_skip: true

  - name: convert
    help: Align the corpora, and write the word list and the identifier's extra text.
    script:
      - python -m scripts.prepare_${vars.lang}
    deps:
      - assets/verified/${vars.lang}.md5
      - scripts/prepare_${vars.lang}.py
      - scripts/resources.py
      - scripts/imitation.py
      - scripts/finland_spelling.py
      - scripts/swiss_spelling.py
      - assets/arabic_posts.tsv
      - assets/arabic_words.tsv
      - assets/finland_swedish_words.tsv
      - assets/norwegian_places.tsv
      - assets/norwegian_treebank_speakers.txt
      - assets/swiss_german_sentences.tsv
      - assets/swiss_german_stems.tsv
      - assets/swiss_german_words.tsv
    outputs:
      - corpus/${vars.lang}/train.spacy
      - corpus/${vars.lang}/dev.spacy
      - corpus/${vars.lang}/words.tsv
      - corpus/${vars.lang}/text.tsv

  - name: train
    help: Train the normalizer and its identifier.
    script:
      - python -m spacy train configs/${vars.lang}.cfg --output training/${vars.lang}
    deps:
      - configs/${vars.lang}.cfg
      - corpus/${vars.lang}/train.spacy
      - corpus/${vars.lang}/dev.spacy
      - corpus/${vars.lang}/words.tsv
      - corpus/${vars.lang}/text.tsv
    outputs:
      - training/${vars.lang}/model-last

  - name: evaluate
    help: Measure every figure of the model's card.
    script:
      - python -m scripts.evaluate ${vars.lang} ${vars.split} --model training/${vars.lang}/model-last
    deps:
      - assets/verified/${vars.lang}.md5
      - training/${vars.lang}/model-last
    outputs:
      - metrics/${vars.lang}-${vars.split}.json

  - name: package
    help: Make the model the bundled one, and build a wheel of it as a spaCy pipeline.
    script:
      - python -m scripts.bundle ${vars.lang}
      - python -m spacy package training/${vars.lang}/model-last packages --name dialnorm --version 0.2.0 --build wheel --force
    deps:
      - training/${vars.lang}/model-last
    outputs:
      - spacy_dialnorm/models/${vars.lang}/identifier.bin
      - spacy_dialnorm/models/${vars.lang}/engine.bin
      - packages/${vars.lang}_dialnorm-0.2.0

  - name: fetch-tagging
    help: Download or copy the tagged corpora.
    script:
      - python -m scripts.fetch tagging dev --local=${vars.local_data}
    outputs:
      - assets/verified/tagging.md5
    no_skip: true

  - name: train-taggers
    help: Train small taggers on standard Arabic, Norwegian and Swedish.
    script:
      - python -m scripts.tagging.train
    deps:
      - assets/verified/tagging.md5
      - configs/tagger.cfg
      - scripts/tagging/corpora.py
    outputs:
      - training/taggers

  - name: evaluate-tagging
    help: Measure tagging accuracy and overhead, and write them into docs/tagging.md.
    script:
      - python -m scripts.tagging.evaluate
    no_skip: true

  - name: fetch-arabic
    help: Download or copy the Arabic corpora.
    script:
      - python -m scripts.fetch ar ${vars.split} --local=${vars.local_data}
    no_skip: true

  - name: compare-arabic
    help: Train and score the systems of Alhafni et al. 2024.
    script:
      - python -m scripts.papers.arabic --size ${vars.size} --split ${vars.split} --gpu-id ${vars.gpu}
    no_skip: true

  - name: fetch-swedish
    help: Download or copy the Swedish corpora.
    script:
      - python -m scripts.fetch sv dev --local=${vars.local_data}
    no_skip: true

  - name: compare-swedish
    help: Train and score the chunk sizes of Hämäläinen et al. 2020.
    script:
      - python -m scripts.papers.swedish --size ${vars.size} --gpu-id ${vars.gpu} "--corpus=${vars.corpus}"
    no_skip: true

# Corpora of many files are listed in assets/*.md5. The extra assets are test sets. They are
# pinned by their commits alone.
assets:
  - dest: assets/madar-coda/train.tsv
    url: https://raw.githubusercontent.com/CAMeL-Lab/codafication/532126c3c015071322b60c7d0a53eddb62145bfd/data/train/train.tsv
    checksum: ea05f65b32430845a4dfb83320b526d5
  - dest: assets/madar-coda/dev.tsv
    url: https://raw.githubusercontent.com/CAMeL-Lab/codafication/532126c3c015071322b60c7d0a53eddb62145bfd/data/dev/dev.tsv
    checksum: 60864da28453839dd7d25c8526fff2e8
  - dest: assets/madar-coda/dev.m2
    url: https://raw.githubusercontent.com/CAMeL-Lab/codafication/532126c3c015071322b60c7d0a53eddb62145bfd/data/m2-files/dev.m2
    checksum: 5c5b05e578fba11d49de2d6a3576ed56
  - dest: assets/archimob/train.norm
    url: https://raw.githubusercontent.com/Helsinki-NLP/dialect-to-standard/b56a77bb0e589478a898b00b5174297344a38777/data/archimob1a/train.norm
    checksum: d4c303feeaa362b2eb38e6ee0a8a2b5b
  - dest: assets/archimob/dev.norm
    url: https://raw.githubusercontent.com/Helsinki-NLP/dialect-to-standard/b56a77bb0e589478a898b00b5174297344a38777/data/archimob1a/dev.norm
    checksum: 9a4cfb4f4661e519d3a82d7d6c3d13a7
  - dest: assets/noah/blogs.xml
    url: https://raw.githubusercontent.com/noe-eva/NOAH-Corpus/a33a1ec7bb6e24578d1b850105a1c6558276bf1c/blogs.xml
    checksum: 9409614c9a3bec1b6c9d05bf18ac26a6
  - dest: assets/noah/wiki.xml
    url: https://raw.githubusercontent.com/noe-eva/NOAH-Corpus/a33a1ec7bb6e24578d1b850105a1c6558276bf1c/wiki.xml
    checksum: 9e8b1d72bff7d1b3119324cabc6433b2
  - dest: assets/qcri-pos/seg_plus_pos_egy.txt
    url: https://raw.githubusercontent.com/qcri/dialectal_arabic_resources/1d5f52c76073599c172b747799eb8722a758c95d/seg_plus_pos_egy.txt
    checksum: 7dedf0683b9bd5c01c94022a3e251a2c
  - dest: assets/qcri-pos/seg_plus_pos_glf.txt
    url: https://raw.githubusercontent.com/qcri/dialectal_arabic_resources/1d5f52c76073599c172b747799eb8722a758c95d/seg_plus_pos_glf.txt
    checksum: ee12bf7d0e628009f3df55c2b1e07a10
  - dest: assets/qcri-pos/seg_plus_pos_lev.txt
    url: https://raw.githubusercontent.com/qcri/dialectal_arabic_resources/1d5f52c76073599c172b747799eb8722a758c95d/seg_plus_pos_lev.txt
    checksum: 994390c2d8dec14744e6ef0f05fecb0e
  - dest: assets/qcri-pos/seg_plus_pos_mgr.txt
    url: https://raw.githubusercontent.com/qcri/dialectal_arabic_resources/1d5f52c76073599c172b747799eb8722a758c95d/seg_plus_pos_mgr.txt
    checksum: 4d384038a9e05584412a49f2bd6bc1a3
  - dest: assets/shami/Data/Lebanees.txt
    url: https://raw.githubusercontent.com/GU-CLASP/shami-corpus/897e088f3352bcf964d98ebc650a5a192fe2d1a5/Data/Lebanees.txt
    checksum: 018be078a84e04669538e750354ce93e
  - dest: assets/shami/Data/Palestinian.txt
    url: https://raw.githubusercontent.com/GU-CLASP/shami-corpus/897e088f3352bcf964d98ebc650a5a192fe2d1a5/Data/Palestinian.txt
    checksum: e3741f8b544c4bb18399a61e52fa2dae
  - dest: assets/shami/Data/jordinian.txt
    url: https://raw.githubusercontent.com/GU-CLASP/shami-corpus/897e088f3352bcf964d98ebc650a5a192fe2d1a5/Data/jordinian.txt
    checksum: 4c96621a6a9a9bbfd7c4ff6a891447ba
  - dest: assets/flores200-ar/arb_Arab.devtest
    url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/datasets/facebook/flores/flores200_dataset/devtest/arb_Arab.devtest
    checksum: b928bdfb6d2ca45521de39e82a9c163a
  - dest: assets/tatoeba-ar/tatoeba-test-v2021-08-07.ara
    url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/datasets/helsinki_nlp/tatoeba/testsets/ara-eng/tatoeba-test-v2021-08-07.ara
    checksum: 73fe33e32d6a7d9e74d78cfd4c04735e
  - dest: assets/tatoeba-ar/tatoeba-test-v2021-08-07.ara.labels
    url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/datasets/helsinki_nlp/tatoeba/testsets/ara-eng/tatoeba-test-v2021-08-07.ara.labels
    checksum: 960e1a03432cb3449af3a8067ef32468
  - dest: assets/ud-ar_padt/ar-ud-dev.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Arabic-PADT/c4a942c1c4c30fe1817771c64aecca134015efef/ar-ud-dev.conllu
    checksum: 1a5a73acd9d36d696eff00df1ee616fb
  - dest: assets/ud-ar_padt/ar-ud-test.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Arabic-PADT/c4a942c1c4c30fe1817771c64aecca134015efef/ar-ud-test.conllu
    checksum: bf31bebfc6c5583fa048b0f7183d2745
  - dest: assets/ud-ajp_madar/ajp_madar-ud-test.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_South_Levantine_Arabic-MADAR/ce9037fbf72ff54006ff1186a0e07ccd93a2a94b/ajp_madar-ud-test.conllu
    checksum: 3936ab680d2226c7c79294d56d63c377
  - dest: assets/ud-de_gsd/de_gsd-ud-dev.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_German-GSD/297fcf350481058d0737a27f0f8fd03b2eadd67a/de_gsd-ud-dev.conllu
    checksum: 64f2a898f9a12c95cfbeb84f27d5fea3
  - dest: assets/ud-de_gsd/de_gsd-ud-test.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_German-GSD/297fcf350481058d0737a27f0f8fd03b2eadd67a/de_gsd-ud-test.conllu
    checksum: 4f2eecbf1322df6b19c068b56ebc44e9
  - dest: assets/ud-sv_talbanken/sv_talbanken-ud-dev.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Swedish-Talbanken/30067217d275233ed460d0c0abafeaf22d63a3d2/sv_talbanken-ud-dev.conllu
    checksum: e55270326867102d4d5a2f259848d0c5
  - dest: assets/ud-sv_talbanken/sv_talbanken-ud-test.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Swedish-Talbanken/30067217d275233ed460d0c0abafeaf22d63a3d2/sv_talbanken-ud-test.conllu
    checksum: f3ce63b5f5895d3d05aa391231c6ab40
  - dest: assets/ud-no_bokmaal/no_bokmaal-ud-dev.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Norwegian-Bokmaal/e83586ff8b324f147e767dccd7ed801b3666ca08/no_bokmaal-ud-dev.conllu
    checksum: 0c455be2d7a9483561edcd03241d1e79
  - dest: assets/madar-coda/test.tsv
    url: https://raw.githubusercontent.com/CAMeL-Lab/codafication/532126c3c015071322b60c7d0a53eddb62145bfd/data/test/test.tsv
    extra: true
  - dest: assets/madar-coda/test.m2
    url: https://raw.githubusercontent.com/CAMeL-Lab/codafication/532126c3c015071322b60c7d0a53eddb62145bfd/data/m2-files/test.m2
    extra: true
  - dest: assets/archimob/test.norm
    url: https://raw.githubusercontent.com/Helsinki-NLP/dialect-to-standard/b56a77bb0e589478a898b00b5174297344a38777/data/archimob1a/test.norm
    extra: true
  - dest: assets/ndc-aligned/archive.zip
    url: https://github.com/Helsinki-NLP/ndc-aligned/archive/1f62c155f565ad42227d1195830b8e0aab8667cf.zip
    extra: true
