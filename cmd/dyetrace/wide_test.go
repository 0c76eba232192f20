//go:build wide

package main

import "testing"

// TestWideScripts has the scripts on further clients and servers. CI and `make wide` run it.
func TestWideScripts(t *testing.T) { runOnRealApps(t, "testdata/wide") }

// TestWideLongScripts has those that mostly wait, or take too long for CI. Only `make wide` runs it.
func TestWideLongScripts(t *testing.T) { runOnRealApps(t, "testdata/long") }
