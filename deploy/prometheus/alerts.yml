# For monitors that are checked once a day, or more often.
groups:
  - name: plotsignal
    rules:
      # A monitor's checks by verdict, and its signals by direction, in three windows. increase() misses what a series
      # counted before its first scrape, which is a monitor's first check on each new replica. The second term adds it.
      - record: monitor_verdict:plotsignal_monitor_checks:increase4h
        expr: |
          round(sum by (monitor, verdict, direction) (
              (increase({__name__=~"plotsignal_monitor_(checks|signals)_total"}[4h]) or 0 * last_over_time({__name__=~"plotsignal_monitor_(checks|signals)_total"}[4h]))
            + (
                (min_over_time({__name__=~"plotsignal_monitor_(checks|signals)_total"}[4h]) unless {__name__=~"plotsignal_monitor_(checks|signals)_total"} offset 4h)
                or 0 * last_over_time({__name__=~"plotsignal_monitor_(checks|signals)_total"}[4h])
              )
          ))
      - record: monitor_verdict:plotsignal_monitor_checks:increase1d
        expr: |
          round(sum by (monitor, verdict, direction) (
              (increase({__name__=~"plotsignal_monitor_(checks|signals)_total"}[1d]) or 0 * last_over_time({__name__=~"plotsignal_monitor_(checks|signals)_total"}[1d]))
            + (
                (min_over_time({__name__=~"plotsignal_monitor_(checks|signals)_total"}[1d]) unless {__name__=~"plotsignal_monitor_(checks|signals)_total"} offset 1d)
                or 0 * last_over_time({__name__=~"plotsignal_monitor_(checks|signals)_total"}[1d])
              )
          ))
      - record: monitor_verdict:plotsignal_monitor_checks:increase4d
        expr: |
          round(sum by (monitor, verdict, direction) (
              (increase({__name__=~"plotsignal_monitor_(checks|signals)_total"}[4d]) or 0 * last_over_time({__name__=~"plotsignal_monitor_(checks|signals)_total"}[4d]))
            + (
                (min_over_time({__name__=~"plotsignal_monitor_(checks|signals)_total"}[4d]) unless {__name__=~"plotsignal_monitor_(checks|signals)_total"} offset 4d)
                or 0 * last_over_time({__name__=~"plotsignal_monitor_(checks|signals)_total"}[4d])
              )
          ))

      # The same, in the shortest of those windows that holds three checks.
      - record: monitor_verdict:plotsignal_monitor_checks:recent
        expr: |
          (
            monitor_verdict:plotsignal_monitor_checks:increase4h
            and on (monitor) sum by (monitor) (monitor_verdict:plotsignal_monitor_checks:increase4h{verdict!=""}) >= 3
          ) or on (monitor) (
            monitor_verdict:plotsignal_monitor_checks:increase1d
            and on (monitor) sum by (monitor) (monitor_verdict:plotsignal_monitor_checks:increase1d{verdict!=""}) >= 3
          ) or on (monitor) monitor_verdict:plotsignal_monitor_checks:increase4d

      # A restart forgets the monitors, so these look back over a week. A monitor is then taken for retired.
      - record: monitor:plotsignal_monitor_last_check_timestamp_seconds:max
        expr: max by (monitor) (max_over_time(plotsignal_monitor_last_check_timestamp_seconds[7d]))
      - record: monitor:plotsignal_monitor_check_interval_seconds:mean
        expr: |
          (
              max_over_time(monitor:plotsignal_monitor_last_check_timestamp_seconds:max[7d])
            - min_over_time(monitor:plotsignal_monitor_last_check_timestamp_seconds:max[7d])
          ) / (changes(monitor:plotsignal_monitor_last_check_timestamp_seconds:max[7d]) > 0)

      - alert: PlotsignalOutage
        expr: |
          max by (monitor) (max_over_time(plotsignal_monitor_last_outage_timestamp_seconds[7d]))
          >= monitor:plotsignal_monitor_last_check_timestamp_seconds:max
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.monitor }}: predictions are missing, stuck or out of range."

      # A healthy model is called signal once in twenty checks, so one signal proves little. Three of four do.
      - alert: PlotsignalWorse
        expr: |
          sum by (monitor) (monitor_verdict:plotsignal_monitor_checks:recent{direction="worse"}) >= 3
          and
            2 * sum by (monitor) (monitor_verdict:plotsignal_monitor_checks:recent{direction="worse"})
          > sum by (monitor) (monitor_verdict:plotsignal_monitor_checks:recent{verdict=~"signal|null"})
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.monitor }}: most recent checks found the model worse than its reference."

      - record: monitor:plotsignal_monitor_signals_not_better:recent
        expr: |
          sum by (monitor) (
            monitor_verdict:plotsignal_monitor_checks:recent{verdict="signal"}
            or -monitor_verdict:plotsignal_monitor_checks:recent{direction="better"}
          )
      - alert: PlotsignalSignal
        expr: |
          monitor:plotsignal_monitor_signals_not_better:recent >= 3
          and
            2 * monitor:plotsignal_monitor_signals_not_better:recent
          > sum by (monitor) (monitor_verdict:plotsignal_monitor_checks:recent{verdict=~"signal|null"})
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.monitor }}: most recent checks found structure, or a change that is not for the better."

      - alert: PlotsignalChecksFailing
        expr: |
          sum by (monitor) (monitor_verdict:plotsignal_monitor_checks:recent{verdict="error"}) >= 2
          and
             sum by (monitor) (monitor_verdict:plotsignal_monitor_checks:recent{verdict="error"})
          >= sum by (monitor) (monitor_verdict:plotsignal_monitor_checks:recent{verdict=~"signal|null"})
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.monitor }}: half or more of its checks get no verdict."

      # After twice the monitor's usual interval, and three hours at least. Until its second check, it counts as daily.
      - alert: PlotsignalChecksStopped
        expr: |
          time() - monitor:plotsignal_monitor_last_check_timestamp_seconds:max > clamp_min(
            2 * monitor:plotsignal_monitor_check_interval_seconds:mean
            or 0 * monitor:plotsignal_monitor_last_check_timestamp_seconds:max + 2 * 86400,
            3 * 3600
          )
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.monitor }}: its checks have stopped."

      - alert: PlotsignalTooManyMonitors
        expr: sum(increase(plotsignal_monitor_dropped_total[4h])) > 0
        labels: {severity: warning}
        annotations:
          summary: Some checks can raise no alert, since their labels are beyond PLOTSIGNAL_MAX_MONITORS.

      # Every replica has this series from its start, and it goes stale when a scrape fails, whatever the job's name.
      - alert: PlotsignalDown
        expr: absent(plotsignal_verdicts_total)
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
