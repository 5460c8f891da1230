# Visitors, buyers and revenue for each week and platform, on made-up traffic.
name: shop
input:
  files: shop.csv
  id: user_id
  time: time
metrics:
  weekly:
    window: tumble(1w)
    by: [platform]
    totals: rollup
    sets:
      buying: where action = 'buy'
    columns:
      visitors: count(ids)
      buyers: count(buying)
      revenue: sum(amount, buying)
