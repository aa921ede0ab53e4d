# For gateways that are scraped as the job "roost".
groups:
  - name: roost
    rules:
      - alert: RoostDown
        expr: up{job="roost"} == 0 or absent(up{job="roost"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A gateway cannot be scraped. It is down, or its token for Prometheus was revoked.

      - alert: RoostOverloaded
        expr: rate(roost_refusals_total{reason="overloaded"}[2m]) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The gateway answers 5.03. It cannot write to its database, or gets more than it can check.

      - alert: RoostRestarting
        expr: changes(process_start_time_seconds{job="roost"}[30m]) > 2
        labels: {severity: warning}
        annotations:
          summary: The gateway keeps restarting. Its log has the cause.

      # Lengthen the range if all your sensors can sleep for an hour.
      - alert: RoostNoReadings
        expr: sum by (job) (increase(roost_readings_total[1h])) == 0 and max by (job) (roost_devices) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: There are devices, but no gateway stores readings. Check the way to the CoAP port.

      - alert: RoostSlowCommits
        expr: rate(roost_commit_seconds_sum[5m]) / rate(roost_commit_seconds_count[5m]) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Commits take over 100 ms, and every acknowledgment waits for one. Check the disk or the database.

      - alert: RoostForgeries
        expr: sum by (job) (rate(roost_refusals_total{reason=~"bad-signature|replay"}[5m])) > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Forged or replayed messages keep coming. 'roost log refusals' shows from where.

      # The least use in ten minutes is about what survives collection. A pool without a limit of its own reports -1.
      - alert: RoostHeapNearlyFull
        expr: >-
          min_over_time(sum by (job, instance) (jvm_memory_used_bytes{job="roost",area="heap"})[10m:1m])
          / sum by (job, instance) (jvm_memory_max_bytes{job="roost",area="heap"} > 0) > 0.85
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The heap stays nearly full, and the gateway exits when it runs out. Raise -Xmx in JAVA_OPTS.
