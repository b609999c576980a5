PRODUCT = "ROC Explorer"
VERSION = "0.1.0"
