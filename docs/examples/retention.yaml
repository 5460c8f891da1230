# Of the users who were new 1, 7 and 30 days ago, those who came back today.
name: retention
input:
  files: shop.csv
  id: user_id
  time: time
metrics:
  retention:
    window: tumble(1d)
    sets:
      new: ids - seen_before(ids)
    columns:
      cohort_1: count(previous(new, 1))
      back_1: count(previous(new, 1) & ids)
      day_1: back_1 / cohort_1
      cohort_7: count(previous(new, 7))
      back_7: count(previous(new, 7) & ids)
      day_7: back_7 / cohort_7
      cohort_30: count(previous(new, 30))
      back_30: count(previous(new, 30) & ids)
      day_30: back_30 / cohort_30
