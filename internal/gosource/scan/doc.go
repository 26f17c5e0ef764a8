// Package scan lists the rejections in a webhook's Go source.
package scan
