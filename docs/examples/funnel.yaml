# Users who saw the sale, filled a cart and bought in one week, in any order.
name: funnel
input:
  files: shop.csv
  id: user_id
  time: time
metrics:
  funnel:
    window: tumble(1w)
    sets:
      saw: where action = 'view' AND page LIKE '/sale%'
      carted: where action = 'cart'
      bought: where action = 'buy'
    columns:
      step_1: count(saw)
      step_2: count(saw & carted)
      step_3: count(saw & carted & bought)
      abandoned: count((saw & carted) - bought)
      conversion: step_3 / step_1
