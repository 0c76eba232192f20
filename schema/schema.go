// Package schema embeds the study language and the recipes of the built-in apps and gateways.
package schema

import "embed"

// ImportPath is how a study imports the language.
const ImportPath = "github.com/dyetrace/dyetrace/schema"

// Language holds the CUE files that define studies, observations and recipes.
//
//go:embed *.cue
var Language embed.FS

// Apps holds one recipe per built-in app, as apps/NAME.cue, and the programs that use the SDKs.
//
//go:embed apps/*.cue apps/programs
var Apps embed.FS

// Gateways holds one recipe per built-in gateway, as gateways/NAME.cue.
//
//go:embed gateways/*.cue
var Gateways embed.FS
