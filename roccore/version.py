PRODUCT = "ROC Explorer"
VERSION = "0.2.0"
