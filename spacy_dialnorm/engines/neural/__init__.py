"""The engines that generate text with a PyTorch network: seq2seq and char_nmt."""
