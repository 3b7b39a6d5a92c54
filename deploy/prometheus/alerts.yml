# For monitors that are checked every hour, or more often. For rarer checks, make each 4h four periods long and 3h three.
groups:
  - name: plotsignal
    rules:
      # increase() misses what a series counted before its first scrape, which is a monitor's first check on each new
      # replica. The second term adds it.
      - record: monitor_verdict:plotsignal_monitor_checks:increase4h
        expr: |
          round(sum by (monitor, verdict) (
              (increase(plotsignal_monitor_checks_total[4h]) or 0 * last_over_time(plotsignal_monitor_checks_total[4h]))
            + (
                (min_over_time(plotsignal_monitor_checks_total[4h]) unless plotsignal_monitor_checks_total offset 4h)
                or 0 * last_over_time(plotsignal_monitor_checks_total[4h])
              )
          ))

      # A healthy model is called signal once in twenty checks, so one signal proves little. Three of four do.
      - alert: PlotsignalSignal
        expr: |
          sum by (monitor) (monitor_verdict:plotsignal_monitor_checks:increase4h{verdict="signal"}) >= 3
          and
            sum by (monitor) (monitor_verdict:plotsignal_monitor_checks:increase4h{verdict="signal"})
          > sum by (monitor) (monitor_verdict:plotsignal_monitor_checks:increase4h{verdict="null"})
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.monitor }}: most checks of the last four hours found structure."

      - alert: PlotsignalChecksFailing
        expr: |
          sum by (monitor) (monitor_verdict:plotsignal_monitor_checks:increase4h{verdict="error"}) >= 2
          and
             sum by (monitor) (monitor_verdict:plotsignal_monitor_checks:increase4h{verdict="error"})
          >= sum by (monitor) (monitor_verdict:plotsignal_monitor_checks:increase4h{verdict!="error"})
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.monitor }}: half or more of its checks get no verdict."

      # A restart forgets the monitors, so this looks back over two days. It then takes the monitor for retired.
      - alert: PlotsignalChecksStopped
        expr: time() - max by (monitor) (max_over_time(plotsignal_monitor_last_check_timestamp_seconds[2d])) > 3 * 3600
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.monitor }}: no verdict for three hours."

      - alert: PlotsignalTooManyMonitors
        expr: sum(increase(plotsignal_monitor_dropped_total[4h])) > 0
        labels: {severity: warning}
        annotations:
          summary: Some checks can raise no alert, since their labels are beyond PLOTSIGNAL_MAX_MONITORS.

      - alert: PlotsignalDown
        expr: absent(up{job="plotsignal"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica answers Prometheus.

      - alert: PlotsignalRefusing
        expr: |
          sum(rate(plotsignal_requests_total{status=~"5.."}[10m])) > 0.05 * sum(rate(plotsignal_requests_total[10m]))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of requests meet a busy or failing service.
