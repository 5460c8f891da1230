# The audience that each pair of campaigns shares in a month.
name: campaign-overlap
input:
  files: shop.csv
  id: user_id
  time: time
metrics:
  audiences:
    window: tumble(1mo)
    overlap: campaign
