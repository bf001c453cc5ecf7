# Parts of two Lakh archives, in place of the whole ones, for config/benchmark.yaml. They can't be
# downloaded, so name the folder that holds them and the other archives:
#   snakemake results/leaderboard.csv --configfile config/benchmark.yaml config/benchmark-samples.yaml \
#       --config 'data={local_folder: FOLDER}'

data:
  local_folder: resources/samples
  archives:
    lmd_full:
      file: lmd_full-slms.tar.gz
      sha256: f2c4e92b0af616e4a19476e97629d835471c6c4425bedc4e75a0d766c9dce19e
    clean_midi:  # the files that have lyrics or named sections
      file: clean_midi-words.tar.gz
      sha256: 02097689ac69b0c589e28cc2d00cbd72d2fa565f3c4371530ddc6838d0d574c0
