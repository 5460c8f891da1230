# Unique visitors and page views since midnight, at every hour.
name: today
input:
  files: shop.csv
  id: user_id
  time: time
metrics:
  today:
    window: cumulate(1d, 1h)
    where: action = 'view'
    columns:
      uv: count(ids)
      pv: events()
