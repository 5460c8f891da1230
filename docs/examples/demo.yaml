# The job that `headcount demo` runs, with its own broker and your time zone filled in. An event:
# {"ts":1772323200000,"user":48213,"action":"buy","platform":"ios","city":"Berlin",
#  "channel":"email","category":"Kitchen","product":"Chef's knife","amount":59.00}
name: shop
zone: UTC
shards: 8
input:
  kafka: {servers: "localhost:9092", topics: [shop-events]}
  id: user
  time: ts
  lateness: 2s
metrics:
  today:
    window: cumulate(1d, 15m)
    by: [city, platform]
    totals: rollup
    sets:
      buying: where action = 'buy'
    columns:
      visitors: count(ids)
      buyers: count(buying)
      conversion: buyers / visitors
      clicks: events()
      revenue: sum(amount, buying)
  online:
    window: hop(1h, 15m)
    by: [city]
    totals: rollup
    columns:
      visitors: count(ids)
  funnel:
    window: tumble(1h)
    sets:
      viewing: where action = 'view'
      carting: where action = 'cart'
      buying: where action = 'buy'
    columns:
      viewed: count(viewing)
      carted: count(viewing & carting)
      bought: count(viewing & carting & buying)
      cart_rate: carted / viewed
      checkout_rate: bought / carted
  retention:
    window: tumble(1d)
    sets:
      first_timers: ids - seen_before(ids)
    columns:
      daily: count(ids)
      weekly: count(last(ids, 7))
      new: count(first_timers)
      new_yesterday: count(previous(first_timers))
      came_back: count(previous(first_timers) & ids)
      day_1: came_back / new_yesterday
  top_products:
    window: tumble(1d)
    by: [category, product]
    sets:
      buying: where action = 'buy'
    columns:
      visitors: count(ids)
      buyers: count(buying)
      revenue: sum(amount, buying)
    top: {n: 5, order: [visitors desc], per: [category]}
  channels:
    window: cumulate(1w, 1d)
    overlap: channel
output:
  kafka: {topic: shop-counts}
