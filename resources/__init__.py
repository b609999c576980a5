"""Icons, samples, translations and the report template, installed as `roc_explorer_resources`."""
