cores: all
# The default starts a solver before each job, while a core waits.
scheduler: greedy
# A file that a killed job left behind is made again.
rerun-incomplete: true
# Without `code`, which goes by a script's file time, so that a branch switch would retrain every
# model. Each rule has a digest of its code among its params instead.
rerun-triggers: [input, mtime, params, software-env]
