# promtool test rules deploy/prometheus/alerts_daily_test.yml
# Each series has a sample every hour, and steps at midnight.
rule_files: [alerts.yml]
evaluation_interval: 1h

tests:
  - name: a daily monitor pages at its third day for the worse, is not taken for stopped, and recovers
    interval: 1h
    input_series:
      - series: plotsignal_monitor_checks_total{monitor="m", verdict="null"}
        values: 1x23 2x95 3x23 4x23
      - series: plotsignal_monitor_checks_total{monitor="m", verdict="signal"}
        values: 0x47 1x23 2x23 3x71
      - series: plotsignal_monitor_signals_total{monitor="m", direction="worse"}
        values: 0x47 1x23 2x23 3x71
      - series: plotsignal_monitor_last_check_timestamp_seconds{monitor="m"}
        values: 0x23 86400x23 172800x23 259200x23 345600x23 432000x23 518400x23
    alert_rule_test:
      - {eval_time: 23h, alertname: PlotsignalChecksStopped}
      - {eval_time: 3d23h, alertname: PlotsignalWorse}
      - {eval_time: 3d23h, alertname: PlotsignalChecksStopped}
      - eval_time: 4d1h
        alertname: PlotsignalWorse
        exp_alerts: &worse
          - exp_labels: {monitor: m, severity: critical}
            exp_annotations: {summary: "m: most recent checks found the model worse than its reference."}
      - {eval_time: 4d23h, alertname: PlotsignalWorse, exp_alerts: *worse}
      - {eval_time: 6d1h, alertname: PlotsignalWorse}
      - eval_time: 8d1h
        alertname: PlotsignalChecksStopped
        exp_alerts:
          - exp_labels: {monitor: m, severity: warning}
            exp_annotations: {summary: "m: its checks have stopped."}
