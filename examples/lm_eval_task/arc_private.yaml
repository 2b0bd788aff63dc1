# A run's tasks.jsonl as a task of lm-evaluation-harness, scored as score_tasks.py scores it.
#
#   PYTHONPATH=. lm_eval --include_path examples/lm_eval_task --tasks arc_private \
#       --metadata '{"path": "RUN/tasks.jsonl"}' --apply_chat_template --model local-chat-completions \
#       --model_args model=MODEL,base_url="$OPENAI_BASE_URL/chat/completions"
#
# Of this project it needs only taskspec.py. With --log_samples, the output holds the private tasks.
task: arc_private
custom_dataset: !function glue.load
test_split: test
output_type: generate_until
doc_to_text: !function glue.prompt
doc_to_target: "{{targets[0]}}"
# The harness's defaults would cut a reply at its first blank line or 256 tokens, and make both attempts alike.
generation_kwargs: {until: [], max_gen_toks: 32768, do_sample: true, temperature: 1, seed: null}
repeats: 2
filter_list:
  - {name: attempts, filter: [{function: take_first_k, k: 2}]}
process_results: !function glue.mark
metric_list:
  - {metric: score, aggregation: !function glue.mean_over_tasks, higher_is_better: true}
