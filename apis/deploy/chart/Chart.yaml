apiVersion: v2
name: karpenter-apis
description: The NodePool, NodeClaim and EC2NodeClass APIs, enforced by a webhook, by admission policies or by both.
type: application
version: 0.1.0
# The CRDs' rules need ratcheting and optionalOldSelf, and the policies their v1 API.
kubeVersion: ">=1.30.0-0"
