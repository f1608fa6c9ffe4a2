"""VW's options that l2s does not have, so that each is refused by name, with what replaces it if anything does."""

from l2s_cli.errors import OptionError

_REPLACED = {
    "search_metatask search_max_branch": "use --search_beam to explore alternatives",
    "one_learner cost_to_go": "the parser arranges its own learners and costs; leave it out",
    "search_total_nb_policies search_trained_nb_policies": "a SEARN model counts its own policies; leave it out",
    "search_save_every_k_runs": "use --save_per_pass",
    "ldf_override": "the model holds its learner; leave it out",
    "ect log_multi recall_tree memory_tree plt oaa_subsample": "use --oaa",
    "bfgs conjugate_gradient pistol coin freegrad svrg OjaNewton adax": (
        "the update rules are --adaptive, --normalized, --invariant, --sgd and --ftrl"
    ),
    "json dsjson csv flatbuffer": "convert the data to VW text",
    "permutations leave_duplicate_interactions experimental_full_name_interactions": (
        "interactions go by first letters, and those that differ only in order count once"
    ),
    "log_level log_output driver_output driver_output_off limit_output": "reports go to stderr, and --quiet stops them",
    "audit_regressor dump_json_weights_experimental": "use --invert_hash or `l2s inspect`",
    "span_server span_server_port node total unique_id": "use --workers or --scheduler",
}
_BEYOND = {
    "contextual bandits": "cb cb_adf cb_explore cb_explore_adf cb_type cb_dro cb_sample cbify cbify_cs cbify_ldf cbzo "
    "ccb_explore_adf slates cats cats_pdf cats_tree warm_cb explore_eval epsilon bag cover first softmax regcb "
    "squarecb synthcover rnd large_action_space automl multiworld_test",
    "models that are not linear": "nn inpass multitask dropout meanfield lrq lrqdropout lrqfa rank new_mf ksvm "
    "lda lda_D lda_alpha lda_rho lda_epsilon minibatch stage_poly autolink boosting bootstrap bs_type emt marginal",
    "active learning": "active active_cover cs_active simulation mellowness confidence search_active_verify",
    "several labels an example": "multilabel_oaa top top_k threshold",
}
_OTHERS = (
    "sort_features feature_limit feature_mask dictionary dictionary_path interact random_weights normal_weights "
    "truncated_normal_weights sparse_l2 l1_state l2_state no_bias_regularization input_feature_regularizer "
    "output_feature_regularizer_binary output_feature_regularizer_text preserve_performance_counters examples "
    "initial_pass_length id dry_run extra_metrics noop print sendto baseline replay_b replay_c replay_m expectile_q "
    "logistic_min logistic_max hexfloat_weights ring_size example_queue_limit chain_hash no_daemon search_xv"
)


def refuse_if_vws(option: str) -> None:
    name = option.removeprefix("--")
    reasons = _REPLACED | {names: f"it is for {what}" for what, names in _BEYOND.items()} | {_OTHERS: "leave it out"}
    for names, reason in reasons.items():
        if name in names.split():
            raise OptionError(f"{option} is an option of VW that l2s does not have: {reason}")
