"""What the engines that generate text with a PyTorch network share."""
