title: spacy-dialnorm
description: >-
  Trains and packages dialect normalizers. First run `pip install -e ".[train]"`.
  `spacy project run own . --vars.corpus FILE --vars.lang LANG` makes a package from your own
  corpus; see docs/own-model.md. `spacy project run all` builds the Arabic model from public
  corpora; add `. --vars.lang sv` (or de, nb) for another. See docs/development.md.

vars:
  lang: ar
  # The split to score: dev or test.
  split: dev
  # A folder with the same files as assets/, to copy from on a machine with no network.
  local_data: ""
  # The papers' workflows: small runs on two cores, and paper needs a GPU.
  size: small
  gpu: -1
  # Your own corpus, in any format. For paper-swedish, empty means SweDia.
  corpus: ""
  # Your own package is called LANG_NAME.
  name: normalizer
  version: 0.1.0

directories: [assets, configs, corpus, metrics, packages, scripts, training]

workflows:
  all: [fetch, convert, train-identifier, train, evaluate, package]
  own: [convert-own, train-own, evaluate-own, package-own]
  tagging: [fetch-tagging, fetch-arabic, train-taggers, evaluate-tagging]
  arabic-tagger: [fetch-arabic, train-arabic-tagger]
  paper-arabic: [fetch-arabic, compare-arabic]
  paper-swedish: [fetch-swedish, compare-swedish]

# A command that takes a user's path runs through scripts.unquoted, for the sake of Windows.
commands:
  - name: fetch
    help: Download or copy the language's corpora, and verify their checksums.
    script:
      - python -m scripts.unquoted scripts.fetch ${vars.lang} ${vars.split} --local "${vars.local_data}"
    outputs:
      - assets/verified/${vars.lang}.md5
    no_skip: true

  - name: convert
    help: Align the corpora, and write the word lists and the identifier's extra text.
    script:
      - python -m scripts.requirements
      - python -m scripts.prepare_${vars.lang}
    deps:
      - assets/verified/${vars.lang}.md5
      - scripts
      - assets/labels
      - assets/arabic_posts.tsv
      - assets/arabic_words.tsv
      - assets/archimob_forms.tsv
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
      - corpus/${vars.lang}/names.txt
      - corpus/${vars.lang}/classes.tsv

  - name: train-identifier
    help: Train the dialect identifier.
    script:
      - python -m scripts.identifiers.train ${vars.lang}
    deps:
      - assets/verified/${vars.lang}.md5
      - assets/labels
      - scripts/identifiers
      - assets/arabic_posts.tsv
      - assets/arabic_words.tsv
      - assets/neighbour_words.tsv
      - assets/norwegian_places.tsv
    outputs:
      - training/${vars.lang}-identifier

  - name: train
    help: Train the normalizer, and distil its networks if they are wide.
    script:
      - python -m spacy train configs/${vars.lang}.cfg --output training/${vars.lang} --paths.names corpus/${vars.lang}/names.txt --paths.word_classes corpus/${vars.lang}/classes.tsv --paths.identifier training/${vars.lang}-identifier
      - python -m scripts.distil ${vars.lang} training/${vars.lang}/model-last/dialect_normalizer
    deps:
      - configs/${vars.lang}.cfg
      - corpus/${vars.lang}/train.spacy
      - corpus/${vars.lang}/dev.spacy
      - corpus/${vars.lang}/words.tsv
      - corpus/${vars.lang}/text.tsv
      - corpus/${vars.lang}/names.txt
      - corpus/${vars.lang}/classes.tsv
      - training/${vars.lang}-identifier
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
    help: Build a wheel of the model as a spaCy pipeline.
    script:
      - python -m spacy package training/${vars.lang}/model-last packages --name dialnorm --version 0.3.0 --build wheel --force
    deps:
      - training/${vars.lang}/model-last
    outputs:
      - packages/${vars.lang}_dialnorm-0.3.0

  - name: bundle
    help: Replace the bundled model, which git tracks, with the trained one. In no workflow.
    script:
      - python -m scripts.bundle ${vars.lang}
    deps:
      - training/${vars.lang}/model-last
    no_skip: true

  - name: convert-own
    help: Align your corpus, and split it into training, development and test sets.
    script:
      - python -m scripts.unquoted scripts.split "${vars.corpus}" corpus/own/${vars.lang}_${vars.name} ${vars.lang}
    outputs:
      - corpus/own/${vars.lang}_${vars.name}
    no_skip: true

  - name: train-own
    help: Train a pipeline on your corpus.
    script:
      - python -m spacy_dialnorm train corpus/own/${vars.lang}_${vars.name}/train.spacy --dev corpus/own/${vars.lang}_${vars.name}/dev.spacy --lang ${vars.lang} --output training/own/${vars.lang}_${vars.name}
    deps:
      - corpus/own/${vars.lang}_${vars.name}
    outputs:
      - training/own/${vars.lang}_${vars.name}

  - name: evaluate-own
    help: Score your pipeline on the test set, and write a report.
    script:
      - python -m spacy_dialnorm evaluate corpus/own/${vars.lang}_${vars.name}/test.spacy --model training/own/${vars.lang}_${vars.name} --train corpus/own/${vars.lang}_${vars.name}/train.spacy --output metrics/own/${vars.lang}_${vars.name}.json --report metrics/own/${vars.lang}_${vars.name}.html
    deps:
      - corpus/own/${vars.lang}_${vars.name}
      - training/own/${vars.lang}_${vars.name}
    outputs:
      - metrics/own/${vars.lang}_${vars.name}.json
      - metrics/own/${vars.lang}_${vars.name}.html

  - name: package-own
    help: Build a wheel of your pipeline.
    script:
      - python -m spacy package training/own/${vars.lang}_${vars.name} packages --name ${vars.name} --version ${vars.version} --build wheel --force
    deps:
      - training/own/${vars.lang}_${vars.name}
    outputs:
      - packages/${vars.lang}_${vars.name}-${vars.version}

  - name: fetch-tagging
    help: Download or copy the tagged corpora.
    script:
      - python -m scripts.unquoted scripts.fetch tagging dev --local "${vars.local_data}"
    outputs:
      - assets/verified/tagging.md5
    no_skip: true

  - name: train-taggers
    help: Train small taggers on standard Norwegian and Swedish.
    script:
      - python -m scripts.tagging.train_standard
    deps:
      - assets/verified/tagging.md5
      - configs/tagger.cfg
      - scripts/tagging/corpora.py
    outputs:
      - training/taggers

  - name: train-arabic-tagger
    help: Train the Arabic tagger and lemmatizer on the tagged posts and the open lexicons.
    script:
      - python -m scripts.tagging.train_arabic training/arabic_tagger
    deps:
      - assets/labels/ar-posts.tsv
      - assets/labels/ar-tags.tsv
      - scripts/tagging
      - spacy_dialnorm/tagging/arabic
    outputs:
      - training/arabic_tagger

  - name: bundle-arabic-tagger
    help: Replace the bundled Arabic tagger, which git tracks, with the trained one. In no workflow.
    script:
      - python -m scripts.tagging.bundle_arabic training/arabic_tagger
    deps:
      - training/arabic_tagger
    no_skip: true

  - name: evaluate-tagging
    help: Measure tagging accuracy and overhead, and write them into docs/tagging.md.
    script:
      - python -m scripts.tagging.measure
    no_skip: true

  - name: fetch-arabic
    help: Download or copy the Arabic corpora.
    script:
      - python -m scripts.unquoted scripts.fetch ar ${vars.split} --local "${vars.local_data}"
    no_skip: true

  - name: compare-arabic
    help: Train and score the systems of Alhafni et al. 2024.
    script:
      - python -m scripts.papers.arabic --size ${vars.size} --split ${vars.split} --gpu-id ${vars.gpu}
    no_skip: true

  - name: fetch-swedish
    help: Download or copy the Swedish corpora.
    script:
      - python -m scripts.unquoted scripts.fetch sv dev --local "${vars.local_data}"
    no_skip: true

  - name: compare-swedish
    help: Train and score the chunk sizes of Hämäläinen et al. 2020.
    script:
      - python -m scripts.unquoted scripts.papers.swedish --size ${vars.size} --gpu-id ${vars.gpu} --corpus "${vars.corpus}"
    no_skip: true

# Corpora of many files are listed in assets/*.md5. The extra assets are test sets. Those
# with no checksum are pinned by their commits alone.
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
  - dest: assets/maknuune/0621.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%A1.tex
    checksum: 12031360543ad94f9f7f67cf3106f3fd
  - dest: assets/maknuune/0628.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%A8.tex
    checksum: 2e82e9be95a0a1b001bdc4d94bdd9715
  - dest: assets/maknuune/062a.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%AA.tex
    checksum: 287d3c1a807cf22849fec35cc7abc2f4
  - dest: assets/maknuune/062b.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%AB.tex
    checksum: fafb68c7a0ebb28811a33fa2bc70b61f
  - dest: assets/maknuune/062c.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%AC.tex
    checksum: 43fa798e2e1ecfa0f3c51205f1f12ca8
  - dest: assets/maknuune/062d.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%AD.tex
    checksum: 507aee715d27f4260910fadd11304e41
  - dest: assets/maknuune/062e.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%AE.tex
    checksum: ef473410d9a350cb92f9ed5ce77dfa6e
  - dest: assets/maknuune/062f.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%AF.tex
    checksum: 4930f303a70fd94e3e89f22120d6db36
  - dest: assets/maknuune/0630.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%B0.tex
    checksum: 8e92bdaff94f5c3fa0b127cee226c9de
  - dest: assets/maknuune/0631.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%B1.tex
    checksum: 5193bd08cd5a34dc80c93493f6c22776
  - dest: assets/maknuune/0632.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%B2.tex
    checksum: 9b7cd8c96921d6e15e1fb69aada36bcb
  - dest: assets/maknuune/0633.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%B3.tex
    checksum: e336e608716ccb09c04acd422fb512b3
  - dest: assets/maknuune/0634.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%B4.tex
    checksum: 59c080f5ab59e2c2b96edffc8117edff
  - dest: assets/maknuune/0635.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%B5.tex
    checksum: e12fdacdec3b5b7bcacfada9a6214c40
  - dest: assets/maknuune/0636.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%B6.tex
    checksum: 0e2df85f42115f323748959dbcbe17fd
  - dest: assets/maknuune/0637.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%B7.tex
    checksum: 8429aa2f2716e5518d3e28972b1c6217
  - dest: assets/maknuune/0638.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%B8.tex
    checksum: 2efb719f0d7a4e58129f73cd9f7800ae
  - dest: assets/maknuune/0639.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%B9.tex
    checksum: b2b29f035244ba0ef6cc1ea27fcd4c0e
  - dest: assets/maknuune/063a.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D8%BA.tex
    checksum: e2c82c63c5b6761167fb3dfe3b8087b2
  - dest: assets/maknuune/0641.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D9%81.tex
    checksum: c1db34f845dd2ebf3661c5d3da30fee4
  - dest: assets/maknuune/0642.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D9%82.tex
    checksum: 6a0987bdac9dc362318a0e254056d090
  - dest: assets/maknuune/0643.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D9%83.tex
    checksum: afab4046d8315fa09d2e0f3d6393905d
  - dest: assets/maknuune/0644.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D9%84.tex
    checksum: 46f1f0745b532bf1843ace30b9a02de8
  - dest: assets/maknuune/0645.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D9%85.tex
    checksum: 951a538bf6846c1b03e1849873ccb1b3
  - dest: assets/maknuune/0646.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D9%86.tex
    checksum: ce27f0c017598ec34db227f7f5e7a3dc
  - dest: assets/maknuune/0647.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D9%87.tex
    checksum: 0d4654a2f41e171f4508e6de1c8f4743
  - dest: assets/maknuune/0648.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D9%88.tex
    checksum: 646d6126f2b683203da75f5e5a93b41e
  - dest: assets/maknuune/064a.tex
    url: https://raw.githubusercontent.com/CAMeL-Lab/maknuune_lexicon/71bd8b814dda0c2c814b9cfa14fd918161450af8/maknuune_dict/letter_sections/%D9%8A.tex
    checksum: 42b850be722413f33bad64de5c16693f
  - dest: assets/unimorph-afb/afb
    url: https://raw.githubusercontent.com/unimorph/afb/aca24ea0d194d5fec56e18ee7cb341bb93be729e/afb
    checksum: d8359c05488b7565a65d8bf92aa0096b
  - dest: assets/unimorph-arz/arz
    url: https://raw.githubusercontent.com/unimorph/arz/e3fd562845647176b8be9b8e21710732bc76d558/arz
    checksum: ffae9af31f4752ee4443bc45a94669eb
  - dest: assets/camel-morph/EGY-Verb-LEX-CV.csv
    url: https://raw.githubusercontent.com/CAMeL-Lab/camel_morph/15f5aede4b609db54abd6f87aded1f5ec5d930af/official_releases/sigmorphon2022_release/data/camel-morph-egy/egy_cam_ready_sigmorphon2022/EGY-Verb-LEX-CV.csv
    checksum: 2fbb4b8bd21a974f5ed3313ba4a076a9
  - dest: assets/camel-morph/EGY-Verb-LEX-IV.csv
    url: https://raw.githubusercontent.com/CAMeL-Lab/camel_morph/15f5aede4b609db54abd6f87aded1f5ec5d930af/official_releases/sigmorphon2022_release/data/camel-morph-egy/egy_cam_ready_sigmorphon2022/EGY-Verb-LEX-IV.csv
    checksum: c55fea12ceb827bd5ab18fc5724b497a
  - dest: assets/camel-morph/EGY-Verb-LEX-PV.csv
    url: https://raw.githubusercontent.com/CAMeL-Lab/camel_morph/15f5aede4b609db54abd6f87aded1f5ec5d930af/official_releases/sigmorphon2022_release/data/camel-morph-egy/egy_cam_ready_sigmorphon2022/EGY-Verb-LEX-PV.csv
    checksum: f9b0483a9afb7f5374a093eed7286793
  - dest: assets/camel-morph/MSA-Adj-LEX.csv
    url: https://raw.githubusercontent.com/CAMeL-Lab/camel_morph/15f5aede4b609db54abd6f87aded1f5ec5d930af/official_releases/lrec-coling2024_release/data/camel-morph-msa/camel_morph_msa/MSA-Adj-LEX.csv
    checksum: 50f8f79477aca78a2cbe4a6c93e9c780
  - dest: assets/camel-morph/MSA-Verb-LEX-CV.csv
    url: https://raw.githubusercontent.com/CAMeL-Lab/camel_morph/15f5aede4b609db54abd6f87aded1f5ec5d930af/official_releases/lrec-coling2024_release/data/camel-morph-msa/camel_morph_msa/MSA-Verb-LEX-CV.csv
    checksum: 1eef8798f60679992bcc1be4625c572e
  - dest: assets/camel-morph/MSA-Verb-LEX-IV.csv
    url: https://raw.githubusercontent.com/CAMeL-Lab/camel_morph/15f5aede4b609db54abd6f87aded1f5ec5d930af/official_releases/lrec-coling2024_release/data/camel-morph-msa/camel_morph_msa/MSA-Verb-LEX-IV.csv
    checksum: 0418dd53d7bac0c250620ecd24d14229
  - dest: assets/camel-morph/MSA-Verb-LEX-PV.csv
    url: https://raw.githubusercontent.com/CAMeL-Lab/camel_morph/15f5aede4b609db54abd6f87aded1f5ec5d930af/official_releases/lrec-coling2024_release/data/camel-morph-msa/camel_morph_msa/MSA-Verb-LEX-PV.csv
    checksum: 5ead8f0db5721b07efcbe13c6f42b3d9
  - dest: assets/arbanking77/Banking77_Arabized_MSA_test.csv
    url: https://raw.githubusercontent.com/SinaLab/ArBanking77/2e3a5639e254bc28828ed0af6d3059d64d3b97fc/data/Banking77_Arabized_MSA_test.csv
    checksum: 5b4f172e7c71a6f3809cdb89c9df3afe
  - dest: assets/arbanking77/Banking77_Arabized_PAL_test.csv
    url: https://raw.githubusercontent.com/SinaLab/ArBanking77/2e3a5639e254bc28828ed0af6d3059d64d3b97fc/data/Banking77_Arabized_PAL_test.csv
    checksum: ca17a19344502f453d8917add4429d8d
  - dest: assets/arbanking77/Banking77_Arabized_Saudi_test.csv
    url: https://raw.githubusercontent.com/SinaLab/ArBanking77/2e3a5639e254bc28828ed0af6d3059d64d3b97fc/data/Banking77_Arabized_Saudi_test.csv
    checksum: a98f12f48c4346ae5716b55f44975029
  - dest: assets/arbanking77/Banking77_Arabized_Moroccan_test.csv
    url: https://raw.githubusercontent.com/SinaLab/ArBanking77/2e3a5639e254bc28828ed0af6d3059d64d3b97fc/data/Banking77_Arabized_Moroccan_test.csv
    checksum: 8e56dcfb3b73df37121eafed29c011fc
  - dest: assets/arbanking77/Banking77_Arabized_Tunisian_test.csv
    url: https://raw.githubusercontent.com/SinaLab/ArBanking77/2e3a5639e254bc28828ed0af6d3059d64d3b97fc/data/Banking77_Arabized_Tunisian_test.csv
    checksum: 5729cd926ef13b20d13035d08acfa570
  - dest: assets/arsarcasm-v2/training_data.csv
    url: https://raw.githubusercontent.com/iabufarha/ArSarcasm-v2/eb85513e133cfc67e30aca4968fadbe2594fcb42/ArSarcasm-v2/training_data.csv
    checksum: 1bdfa222734c9de1fed3bd93f8169218
  - dest: assets/arsarcasm-v2/testing_data.csv
    url: https://raw.githubusercontent.com/iabufarha/ArSarcasm-v2/eb85513e133cfc67e30aca4968fadbe2594fcb42/ArSarcasm-v2/testing_data.csv
    checksum: d2ed1eacaf85f950da7cf96acb347c43
  - dest: assets/naous-dialogues/dataset.csv
    url: https://raw.githubusercontent.com/tareknaous/dialogue-arabic-dialects/8174cd0024bacaf6d0d90263b9a3878212368ad4/dataset.csv
    checksum: dd93b594cf8380d3fece907592b243a5
  - dest: assets/sa-irony/SaudiIrony.csv
    url: https://raw.githubusercontent.com/iwan-rg/Saudi-Dialect-Irony-Dataset/c5320f185a570fe10c74ac5dbfe67f57c3741457/SaudiIrony.csv
    checksum: 180cacae1c44906b7da7c597f7224101
  - dest: assets/iq-ciad/Annotated_Tweets_Before_Preprocessing.txt
    url: https://raw.githubusercontent.com/ebady/Iraqi-Arabic-Dialect-Dataset/7ac618dd6663d9a52acac17acd0259cdb0eff398/Data/Annotated_Tweets_Before_Preprocessing.txt
    checksum: 0b85afd757ad7c99dab35190f795d01f
  - dest: assets/tn-tsac/train_pos.txt
    url: https://raw.githubusercontent.com/fbougares/TSAC/3995e702139450fe977841af1700abcdd4c789e7/train_pos.txt
    checksum: 39fd267eef5e16980c0d3f4a3f621a7c
  - dest: assets/tn-tsac/train_neg.txt
    url: https://raw.githubusercontent.com/fbougares/TSAC/3995e702139450fe977841af1700abcdd4c789e7/train_neg.txt
    checksum: f396737386c408d85c054b97870f4ee4
  - dest: assets/tn-tsac/test_pos.txt
    url: https://raw.githubusercontent.com/fbougares/TSAC/3995e702139450fe977841af1700abcdd4c789e7/test_pos.txt
    checksum: b45bcda3fc7a1d03036e5d2f16b645e1
  - dest: assets/tn-tsac/test_neg.txt
    url: https://raw.githubusercontent.com/fbougares/TSAC/3995e702139450fe977841af1700abcdd4c789e7/test_neg.txt
    checksum: b17d8e9ead0c6b1b748b8a832ad59f4f
  - dest: assets/oldi-seed/ary_Arab
    url: https://raw.githubusercontent.com/openlanguagedata/seed/45849676b869d0d724e43d33aa01ec8899ff62f7/seed/ary_Arab
    checksum: 32bc32c9caec45de1022b8b8964b6a0d
  - dest: assets/oldi-seed/arz_Arab
    url: https://raw.githubusercontent.com/openlanguagedata/seed/45849676b869d0d724e43d33aa01ec8899ff62f7/seed/arz_Arab
    checksum: e4bcd772293d3fdc2d9faa54f41e3d6c
  - dest: assets/nordial/tweet_train.json
    url: https://raw.githubusercontent.com/jerbarnes/nordial/03a761f83e1c21286f3f15be7736951e40875818/tweet_level/data/train.json
    checksum: 8f0693b03c5965a8bc6311c4a0d34a35
  - dest: assets/nordial/token_train.json
    url: https://raw.githubusercontent.com/jerbarnes/nordial/03a761f83e1c21286f3f15be7736951e40875818/token_level/data/train.json
    checksum: bb7b4b66d804259457b618d22232952e
  - dest: assets/nordial/tweet_dev.json
    url: https://raw.githubusercontent.com/jerbarnes/nordial/03a761f83e1c21286f3f15be7736951e40875818/tweet_level/data/dev.json
    checksum: f13277acb7574d98bc5e1e023d6f9f43
  - dest: assets/nordial/token_dev.json
    url: https://raw.githubusercontent.com/jerbarnes/nordial/03a761f83e1c21286f3f15be7736951e40875818/token_level/data/dev.json
    checksum: e2246d59f0bca704999bad5ae6594ac1
  - dest: assets/dialect-regions/norwegian_dialects.csv
    url: https://raw.githubusercontent.com/Helsinki-NLP/dialect-topic-model/b4d99e962247d6222f9d820a91df5585fc65cc9f/norwegian_dialects.csv
    checksum: ba062359104640f11737fd4a066f7ac8
  - dest: assets/dialect-regions/coords43_base_areas.csv
    url: https://raw.githubusercontent.com/Helsinki-NLP/dialect-topic-model/b4d99e962247d6222f9d820a91df5585fc65cc9f/coords43_base_areas.csv
    checksum: 5a5ea252f2313b3f6f08e09226dad397
  - dest: assets/maibaam/bar_maibaam-ud-test.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Bavarian-MaiBaam/3378e5fbb5c9b00baba0a53e34988b3e172f234e/bar_maibaam-ud-test.conllu
    checksum: ae3cc1a76a467c91af3cd075442f0373
  - dest: assets/ntrex/DOCUMENT_IDS.tsv
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/DOCUMENT_IDS.tsv
    checksum: 16e55ccbd4b79687409cf4520540fce2
  - dest: assets/ntrex/newstest2019-ref.gsw-BE.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-additional/newstest2019-ref.gsw-BE.txt
    checksum: 3a01da9e3e5b79b3c48069fdb0c9c344
  - dest: assets/ntrex/newstest2019-ref.gsw-ZH.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-additional/newstest2019-ref.gsw-ZH.txt
    checksum: dc6532cb9cd3fb25a6d05e617d548ffb
  - dest: assets/ntrex/newstest2019-ref.deu.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.deu.txt
    checksum: dcb29561339ad7157845577f7d69a28c
  - dest: assets/ntrex/newstest2019-ref.nno.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.nno.txt
    checksum: 6842cf33aefd5fc5dc12d171c56981e5
  - dest: assets/ntrex/newstest2019-ref.nob.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.nob.txt
    checksum: ee2d9ee573f96a1a9fd944a7431248c8
  - dest: assets/ntrex/newstest2019-ref.swe.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.swe.txt
    checksum: 26fd941354cb923f7831b905266e9c47
  - dest: assets/ntrex/newstest2019-ref.dan.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.dan.txt
    checksum: 93a52d10913e2433120b378c03021c96
  - dest: assets/ntrex/newstest2019-ref.ltz.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.ltz.txt
    checksum: 5d325a96265e04b0c5ab118dfb8f49e6
  - dest: assets/ntrex/newstest2019-ref.nld.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.nld.txt
    checksum: 02c4a9b482561df368b8bfa42e90c458
  - dest: assets/ntrex/newstest2019-ref.fao.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.fao.txt
    checksum: 4b4302d58757a81f712b8c700c49c09d
  - dest: assets/ntrex/newstest2019-ref.isl.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.isl.txt
    checksum: b75bee0cbb6cf4ce2b95a0cbcb2d67c3
  - dest: assets/ntrex/newstest2019-ref.arb.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.arb.txt
    checksum: e4637ff95d962b19e9e277fc0abf1abd
  - dest: assets/ntrex/newstest2019-ref.fas.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.fas.txt
    checksum: 085024d22dac7bb320e5faf385677c0c
  - dest: assets/ntrex/newstest2019-ref.urd.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.urd.txt
    checksum: a50c015bc7a7a71c11a76c6bfa635e6a
  - dest: assets/ntrex/newstest2019-ref.pus.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.pus.txt
    checksum: 4cc1b6cdd7a36b6859e004e520e0eb0e
  - dest: assets/ntrex/newstest2019-ref.uig.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.uig.txt
    checksum: 9301bd44ea07c805f196dcf0f33a2ffb
  - dest: assets/ntrex/newstest2019-ref.ckb-Arab.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.ckb-Arab.txt
    checksum: 37e34f0a32d6df5fc9f78dc251224bd6
  - dest: assets/ntrex/newstest2019-ref.snd-Arab.txt
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.snd-Arab.txt
    checksum: 989a6edb3655c89d89934903a8a9b8ca
  - dest: assets/xsid/no.valid.conll
    url: https://raw.githubusercontent.com/mainlp/xsid/761d926c3f2e9f6bea13192d2f39cec1d04d9777/data/xSID-0.7/no.valid.conll
    checksum: 31a4eb00931f9b8b79adead5c4fd060f
  - dest: assets/xsid/gsw.valid.conll
    url: https://raw.githubusercontent.com/mainlp/xsid/761d926c3f2e9f6bea13192d2f39cec1d04d9777/data/xSID-0.7/gsw.valid.conll
    checksum: 3cd27be0534b0d671b00f704b832de3f
  - dest: assets/xsid/de.valid.conll
    url: https://raw.githubusercontent.com/mainlp/xsid/761d926c3f2e9f6bea13192d2f39cec1d04d9777/data/xSID-0.7/de.valid.conll
    checksum: b9f1bb2a299f4596fdb1215953ca3a3c
  - dest: assets/xsid/de-ba.valid.conll
    url: https://raw.githubusercontent.com/mainlp/xsid/761d926c3f2e9f6bea13192d2f39cec1d04d9777/data/xSID-0.7/de-ba.valid.conll
    checksum: bf14fddaf970a180fab32a821a1a9b45
  - dest: assets/xsid/de-muc.valid.conll
    url: https://raw.githubusercontent.com/mainlp/xsid/761d926c3f2e9f6bea13192d2f39cec1d04d9777/data/xSID-0.7/de-muc.valid.conll
    checksum: 9f183538b41dac1592efb50838a7c957
  - dest: assets/xsid/da.valid.conll
    url: https://raw.githubusercontent.com/mainlp/xsid/761d926c3f2e9f6bea13192d2f39cec1d04d9777/data/xSID-0.7/da.valid.conll
    checksum: cf80a5e1b80eeaebac45f541fe34f09a
  - dest: assets/xsid/nl.valid.conll
    url: https://raw.githubusercontent.com/mainlp/xsid/761d926c3f2e9f6bea13192d2f39cec1d04d9777/data/xSID-0.7/nl.valid.conll
    checksum: 83f4220cc8671c23ee926e380c459eb7
  - dest: assets/shami-coda/annotations.json
    url: https://raw.githubusercontent.com/christios/annotated-shami-corpus/a6b19c26afe9eff9cc83b81c877864c67ee8d1ee/annotations.json
    checksum: 7093d45b66967d8e75301c74d594f3b4
  - dest: assets/swissdial/data.zip
    url: https://raw.githubusercontent.com/mainlp/dialects-text-vs-speech/f0a5e1fd6ea0dfc118c7ae5b8fc06992ee21b875/data.zip
  - dest: assets/madar-coda/test.tsv
    url: https://raw.githubusercontent.com/CAMeL-Lab/codafication/532126c3c015071322b60c7d0a53eddb62145bfd/data/test/test.tsv
    checksum: 68c2b12d751d77397fca96b2c1448cfa
    extra: true
  - dest: assets/madar-coda/test.m2
    url: https://raw.githubusercontent.com/CAMeL-Lab/codafication/532126c3c015071322b60c7d0a53eddb62145bfd/data/m2-files/test.m2
    checksum: 9ebb88c9d0286ef3cf9679c80fd77664
    extra: true
  - dest: assets/archimob/test.norm
    url: https://raw.githubusercontent.com/Helsinki-NLP/dialect-to-standard/b56a77bb0e589478a898b00b5174297344a38777/data/archimob1a/test.norm
    checksum: 6b8d7f811c7c30a2af4cbb458feef0c8
    extra: true
  - dest: assets/ndc-aligned/archive.zip
    url: https://codeload.github.com/Helsinki-NLP/ndc-aligned/zip/1f62c155f565ad42227d1195830b8e0aab8667cf
    extra: true
