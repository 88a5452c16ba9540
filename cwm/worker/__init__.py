"""All that runs confined, beside a pack's code. Outsiders import only `cwm.worker.calls`."""
