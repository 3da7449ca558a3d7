# The two papers' own methods in place of ours, for comparison.
# No model of the engagement method is shipped: train one with this file, and name it in
# engagement.model. Its face network goes in engagement.embedding_file. See docs/engagement.md.
/**/imu_feature_node:
  ros__parameters:
    motion:
      model: "paper"
/**/behavior_classifier_node:
  ros__parameters:
    motion:
      model: "paper"
/**/engagement_node:
  ros__parameters:
    engagement:
      method: "paper"
