"""Many recordings at once: folders, manifests, workers, data frames."""
