# Prometheus rules for a coordinator that is scraped as the job "jitfarm". docs/dashboards.md has
# the scrape configuration.
groups:
  - name: jitfarm
    rules:
      - alert: JitfarmDown
        expr: up{job="jitfarm"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The coordinator does not answer, or refuses the read token.

      - alert: JitfarmNoWorkers
        expr: jitfarm_tasks_queued > 0 and jitfarm_leases == 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: Tasks are waiting, and no worker takes them.

      - alert: JitfarmAttemptsFailing
        expr: |
          sum without (outcome) (increase(jitfarm_attempts_total{outcome!="done"}[30m])) > 5
            > 0.2 * sum without (outcome) (increase(jitfarm_attempts_total[30m]))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over a fifth of attempts fail or are lost. The Farm page gives the reasons.

      - alert: JitfarmWorkersSetAside
        expr: jitfarm_workers{state="set-aside"} > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Workers that keep failing are being given no tasks.

      - alert: JitfarmRunStuck
        expr: jitfarm_oldest_run_age_seconds > 6 * 3600
        labels: {severity: warning}
        annotations:
          summary: A run has been going for over six hours.

      - alert: JitfarmDiskLow
        expr: jitfarm_disk_free_bytes < 10 * 1024 ^ 3
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Under 10 GiB are free for the state folder. Run 'jitfarm gc', or keep fewer runs.

      - alert: JitfarmMessagesRefused
        expr: increase(jitfarm_messages_refused_total[15m]) > 100
        labels: {severity: warning}
        annotations:
          summary: Something keeps sending messages that are not sealed with the farm's key.
