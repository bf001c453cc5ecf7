"""What every floor needs: errors, limits, text, files, workers, the decoder and model files."""
