# Users who are new to the shop, and those who had been on any platform before.
name: new-and-returning
input:
  files: shop.csv
  id: user_id
  time: time
metrics:
  visitors:
    window: tumble(1d)
    by: [platform]
    sets:
      known: seen_before(anywhere(ids))
    columns:
      new: count(ids - known)
      returning: count(ids & known)
