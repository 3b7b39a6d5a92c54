global:
  scrape_interval: 30s
  evaluation_interval: 30s

rule_files: [alerts.yml]

scrape_configs:
  # List every replica: a load balancer's address would mix their counters.
  - job_name: plotsignal
    static_configs:
      - targets: ["127.0.0.1:8000"]
