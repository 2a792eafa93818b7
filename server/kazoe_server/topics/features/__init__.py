"""An article as weighted words."""
