# Each platform's three most visited pages of the week.
name: top-pages
input:
  files: shop.csv
  id: user_id
  time: time
metrics:
  top_pages:
    window: tumble(1w)
    where: action = 'view'
    by: [platform, page]
    columns:
      uv: count(ids)
      pv: events()
    having: uv >= 2
    top: {n: 3, order: [uv desc, pv desc], per: [platform]}
