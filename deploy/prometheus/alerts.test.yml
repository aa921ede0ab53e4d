# For promtool test rules. Samples are a minute apart.
rule_files: [alerts.yml]
tests:
  - name: a gateway that stays away, but not one that restarts
    interval: 1m
    input_series:
      - {series: 'up{job="roost",instance="a"}', values: 1 0x10}
      - {series: 'up{job="roost",instance="b"}', values: 1 0 1x9}
    alert_rule_test:
      - {eval_time: 2m, alertname: RoostDown}
      - eval_time: 5m
        alertname: RoostDown
        exp_alerts:
          - exp_labels: {severity: critical, job: roost, instance: a}
            exp_annotations:
              summary: A gateway cannot be scraped. It is down, or its token for Prometheus was revoked.

  - name: no gateway at all
    interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: 1x10}
    alert_rule_test:
      - eval_time: 5m
        alertname: RoostDown
        exp_alerts:
          - exp_labels: {severity: critical, job: roost}
            exp_annotations:
              summary: A gateway cannot be scraped. It is down, or its token for Prometheus was revoked.

  - name: lasting overload, but not a burst
    interval: 1m
    input_series:
      - {series: 'roost_refusals_total{job="roost",instance="a",reason="overloaded"}', values: 0+10x10}
      - {series: 'roost_refusals_total{job="roost",instance="b",reason="overloaded"}', values: 0x5 900x4}
    alert_rule_test:
      - eval_time: 9m
        alertname: RoostOverloaded
        exp_alerts:
          - exp_labels: {severity: critical, job: roost, instance: a, reason: overloaded}
            exp_annotations:
              summary: The gateway answers 5.03. It cannot write to its database, or gets more than it can check.

  - name: three restarts, but not one
    interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{job="roost",instance="a"}', values: 1 1 2 3 4 4}
      - {series: 'process_start_time_seconds{job="roost",instance="b"}', values: 1 1 2 2 2 2}
    alert_rule_test:
      - eval_time: 5m
        alertname: RoostRestarting
        exp_alerts:
          - exp_labels: {severity: warning, job: roost, instance: a}
            exp_annotations:
              summary: The gateway keeps restarting. Its log has the cause.

  - name: silence at every gateway, but not at one
    interval: 1m
    input_series:
      - {series: 'roost_readings_total{job="roost",instance="a"}', values: 0+5x30 150x90}
      - {series: 'roost_readings_total{job="roost",instance="b"}', values: 0x120}
      - {series: 'roost_devices{job="roost",instance="a"}', values: 3x120}
    alert_rule_test:
      - {eval_time: 80m, alertname: RoostNoReadings}
      - eval_time: 110m
        alertname: RoostNoReadings
        exp_alerts:
          - exp_labels: {severity: warning, job: roost}
            exp_annotations:
              summary: There are devices, but no gateway stores readings. Check the way to the CoAP port.

  - name: silence without devices
    interval: 1m
    input_series:
      - {series: 'roost_readings_total{job="roost",instance="a"}', values: 0x120}
      - {series: 'roost_devices{job="roost",instance="a"}', values: 0x120}
    alert_rule_test:
      - {eval_time: 110m, alertname: RoostNoReadings}

  - name: slow commits, but not an idle gateway
    interval: 1m
    input_series:
      - {series: 'roost_commit_seconds_sum{job="roost",instance="a"}', values: 0+20x20}
      - {series: 'roost_commit_seconds_count{job="roost",instance="a"}', values: 0+100x20}
      - {series: 'roost_commit_seconds_sum{job="roost",instance="b"}', values: 9x20}
      - {series: 'roost_commit_seconds_count{job="roost",instance="b"}', values: 9x20}
    alert_rule_test:
      - eval_time: 15m
        alertname: RoostSlowCommits
        exp_alerts:
          - exp_labels: {severity: warning, job: roost, instance: a}
            exp_annotations:
              summary: Commits take over 100 ms, and every acknowledgment waits for one. Check the disk or the database.

  - name: forgeries and replays add up over gateways
    interval: 1m
    input_series:
      - {series: 'roost_refusals_total{job="roost",instance="a",reason="replay"}', values: 0+40x60}
      - {series: 'roost_refusals_total{job="roost",instance="b",reason="bad-signature"}', values: 0x30 0+40x29}
      - {series: 'roost_refusals_total{job="roost",instance="a",reason="malformed"}', values: 0+900x60}
    alert_rule_test:
      - {eval_time: 30m, alertname: RoostForgeries}
      - eval_time: 55m
        alertname: RoostForgeries
        exp_alerts:
          - exp_labels: {severity: warning, job: roost}
            exp_annotations:
              summary: Forged or replayed messages keep coming. 'roost log refusals' shows from where.

  - name: a heap that stays full, but not one that is collected
    interval: 1m
    input_series:
      - {series: 'jvm_memory_used_bytes{job="roost",instance="a",area="heap",id="old"}', values: 90x15}
      - {series: 'jvm_memory_max_bytes{job="roost",instance="a",area="heap",id="old"}', values: 100x15}
      - {series: 'jvm_memory_used_bytes{job="roost",instance="b",area="heap",id="old"}', values: 84 99x6 84 99x7}
      - {series: 'jvm_memory_max_bytes{job="roost",instance="b",area="heap",id="old"}', values: 100x15}
      - {series: 'jvm_memory_max_bytes{job="roost",instance="b",area="heap",id="eden"}', values: -1x15}
    alert_rule_test:
      - eval_time: 15m
        alertname: RoostHeapNearlyFull
        exp_alerts:
          - exp_labels: {severity: warning, job: roost, instance: a}
            exp_annotations:
              summary: The heap stays nearly full, and the gateway exits when it runs out. Raise -Xmx in JAVA_OPTS.
