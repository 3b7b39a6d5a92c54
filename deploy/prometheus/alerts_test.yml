# promtool test rules deploy/prometheus/alerts_test.yml
# Each series has a sample every five minutes, and steps on the hour.
rule_files: [alerts.yml]
evaluation_interval: 5m

tests:
  - name: two false alarms in a row are quiet, and a third signal fires until the checks recover
    interval: 5m
    input_series:
      - series: plotsignal_monitor_checks_total{monitor="m", verdict="null"}
        values: 1x11 2x11 3x11 4x11 5x47 6x11 7x11
      - series: plotsignal_monitor_checks_total{monitor="m", verdict="signal"}
        values: 0x59 1x11 2x11 3x35
    alert_rule_test:
      - {eval_time: 6h30m, alertname: PlotsignalSignal}
      - eval_time: 7h10m
        alertname: PlotsignalSignal
        exp_alerts: &signal
          - exp_labels: {monitor: m, severity: warning}
            exp_annotations: {summary: "m: most recent checks found structure, or a change that is not for the better."}
      - {eval_time: 9h30m, alertname: PlotsignalSignal}

  - name: each replica's first check counts, even where the replica has gone
    interval: 5m
    input_series:
      - {series: 'plotsignal_monitor_checks_total{monitor="m", verdict="signal", instance="a"}', values: 1x5 stale}
      - {series: 'plotsignal_monitor_checks_total{monitor="m", verdict="null", instance="a"}', values: 0x5 stale}
      - {series: 'plotsignal_monitor_checks_total{monitor="m", verdict="signal", instance="b"}', values: _x12 1x23}
      - {series: 'plotsignal_monitor_checks_total{monitor="m", verdict="signal", instance="c"}', values: _x24 1x11}
    alert_rule_test:
      - {eval_time: 1h30m, alertname: PlotsignalSignal}
      - {eval_time: 2h10m, alertname: PlotsignalSignal, exp_alerts: *signal}

  - name: frequent checks with the usual share of false alarms, and a few errors, are quiet
    interval: 5m
    input_series:
      - {series: 'plotsignal_monitor_checks_total{monitor="m", verdict="signal"}', values: 0+1x72}
      - {series: 'plotsignal_monitor_checks_total{monitor="m", verdict="null"}', values: 0+19x72}
      - {series: 'plotsignal_monitor_checks_total{monitor="m", verdict="error"}', values: 0+1x72}
    alert_rule_test:
      - {eval_time: 6h, alertname: PlotsignalSignal}
      - {eval_time: 6h, alertname: PlotsignalChecksFailing}

  - name: checks that fail
    interval: 5m
    input_series:
      - {series: 'plotsignal_monitor_checks_total{monitor="m", verdict="error"}', values: 1x11 2x11}
      - {series: 'plotsignal_monitor_checks_total{monitor="m", verdict="null"}', values: 0x23}
    alert_rule_test:
      - {eval_time: 30m, alertname: PlotsignalChecksFailing}
      - eval_time: 1h10m
        alertname: PlotsignalChecksFailing
        exp_alerts:
          - exp_labels: {monitor: m, severity: warning}
            exp_annotations: {summary: "m: half or more of its checks get no verdict."}

  - name: checks that stop, across a restart that forgets the monitor
    interval: 5m
    input_series:
      - {series: 'plotsignal_monitor_last_check_timestamp_seconds{monitor="m"}', values: 0x11 3600x5 stale}
    alert_rule_test:
      - {eval_time: 3h55m, alertname: PlotsignalChecksStopped}
      - eval_time: 4h10m
        alertname: PlotsignalChecksStopped
        exp_alerts:
          - exp_labels: {monitor: m, severity: warning}
            exp_annotations: {summary: "m: its checks have stopped."}

  - name: hourly checks page for a model that is worse, and not for one that is better or merely different
    interval: 5m
    input_series:
      - {series: 'plotsignal_monitor_checks_total{monitor="m", verdict="signal"}', values: 1x11 2x11 3x11}
      - {series: 'plotsignal_monitor_signals_total{monitor="m", direction="worse"}', values: 1x11 2x11 3x11}
      - {series: 'plotsignal_monitor_checks_total{monitor="retrained", verdict="signal"}', values: 1x11 2x11 3x11}
      - {series: 'plotsignal_monitor_signals_total{monitor="retrained", direction="better"}', values: 1x11 2x11 3x11}
      - {series: 'plotsignal_monitor_checks_total{monitor="other", verdict="signal"}', values: 1x11 2x11 3x11}
      - {series: 'plotsignal_monitor_signals_total{monitor="other", direction="different"}', values: 1x11 2x11 3x11}
    alert_rule_test:
      - {eval_time: 1h30m, alertname: PlotsignalWorse}
      - eval_time: 2h10m
        alertname: PlotsignalWorse
        exp_alerts:
          - exp_labels: {monitor: m, severity: critical}
            exp_annotations: {summary: "m: most recent checks found the model worse than its reference."}
    promql_expr_test:
      - expr: count by (monitor) (ALERTS{alertname="PlotsignalSignal"})
        eval_time: 2h10m
        exp_samples: [{labels: '{monitor="m"}', value: 1}, {labels: '{monitor="other"}', value: 1}]

  - name: an outage pages at once, until any replica has a later check
    interval: 5m
    input_series:
      - {series: 'plotsignal_monitor_last_check_timestamp_seconds{monitor="m", instance="a"}', values: 0x11 3600x23}
      - {series: 'plotsignal_monitor_last_outage_timestamp_seconds{monitor="m", instance="a"}', values: _x12 3600x23}
      - {series: 'plotsignal_monitor_last_check_timestamp_seconds{monitor="m", instance="b"}', values: _x24 7200x11}
    alert_rule_test:
      - {eval_time: 50m, alertname: PlotsignalOutage}
      - eval_time: 1h10m
        alertname: PlotsignalOutage
        exp_alerts:
          - exp_labels: {monitor: m, severity: critical}
            exp_annotations: {summary: "m: predictions are missing, stuck or out of range."}
      - {eval_time: 2h10m, alertname: PlotsignalOutage}

  - name: the service itself
    interval: 5m
    input_series:
      - {series: 'plotsignal_verdicts_total{job="kubernetes-pods", instance="a"}', values: 1x2 stale}
      - {series: 'plotsignal_verdicts_total{job="kubernetes-pods", instance="b"}', values: 1x7 stale}
      - {series: 'plotsignal_requests_total{status="200"}', values: 0+100x12}
      - {series: 'plotsignal_requests_total{status="503"}', values: 0x6 20+20x5}
      - {series: plotsignal_monitor_dropped_total, values: 0x6 1x5}
    alert_rule_test:
      - {eval_time: 30m, alertname: PlotsignalDown}
      - {eval_time: 30m, alertname: PlotsignalRefusing}
      - {eval_time: 30m, alertname: PlotsignalTooManyMonitors}
      - eval_time: 55m
        alertname: PlotsignalDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No replica answers Prometheus.}
      - eval_time: 55m
        alertname: PlotsignalRefusing
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Over 5% of requests meet a busy or failing service.}
      - eval_time: 55m
        alertname: PlotsignalTooManyMonitors
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Some checks can raise no alert, since their labels are beyond PLOTSIGNAL_MAX_MONITORS.
