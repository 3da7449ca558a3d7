# The two papers' own methods in place of ours, for comparison.
# The engagement method also needs the setting engagement.embedding_file.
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
