# For `promtool test rules`: every alert fires on a sick farm, and none on a healthy one.
rule_files: [../../dashboards/monitoring/alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="jitfarm", instance="sick"}', values: 0x60}
      - {series: 'up{job="jitfarm", instance="well"}', values: 1x60}
      - {series: 'jitfarm_tasks_queued{instance="sick"}', values: 9x60}
      - {series: 'jitfarm_tasks_queued{instance="well"}', values: 9x60}
      - {series: 'jitfarm_leases{instance="sick"}', values: 0x60}
      - {series: 'jitfarm_leases{instance="well"}', values: 4x60}
      - {series: 'jitfarm_attempts_total{instance="sick", outcome="done"}', values: 0+2x60}
      - {series: 'jitfarm_attempts_total{instance="sick", outcome="lost"}', values: 0+1x60}
      - {series: 'jitfarm_attempts_total{instance="well", outcome="done"}', values: 0+20x60}
      - {series: 'jitfarm_attempts_total{instance="well", outcome="lost"}', values: 0+1x60}
      - {series: 'jitfarm_workers{instance="sick", state="set-aside"}', values: 1x60}
      - {series: 'jitfarm_workers{instance="well", state="set-aside"}', values: 0x60}
      - {series: 'jitfarm_oldest_run_age_seconds{instance="sick"}', values: 21000+60x60}
      - {series: 'jitfarm_oldest_run_age_seconds{instance="well"}', values: 0+60x60}
      - {series: 'jitfarm_disk_free_bytes{instance="sick"}', values: 9000000000+0x60}
      - {series: 'jitfarm_disk_free_bytes{instance="well"}', values: 12000000000+0x60}
      - {series: 'jitfarm_messages_refused_total{instance="sick"}', values: 0+60x60}
      - {series: 'jitfarm_messages_refused_total{instance="well"}', values: 0+1x60}
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertstate="firing"})
        eval_time: 50m
        exp_samples:
          - {labels: '{instance="sick"}', value: 7}
