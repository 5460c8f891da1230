# The job that the image runs by default. It expects events such as
#   {"user": 7, "platform": "ios", "action": "buy"}
name: shop
input:
  kafka: {servers: "${KAFKA_SERVERS}", topics: [events]}
  id: user
metrics:
  today:
    window: cumulate(1d, 1m)
    by: [platform]
    totals: rollup
    sets:
      buyers: where action = 'buy'
    columns:
      visitors: count(ids)
      customers: count(buyers)
      conversion: customers / visitors
output:
  kafka: {topic: shop-counts}
  clickhouse: {url: "${CLICKHOUSE_URL}", user: headcount, password: "${CLICKHOUSE_PASSWORD}"}
