package recipe

import (
	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

// Workspace says how an app takes instruction files, skills and hooks. The zero Workspace takes none.
type Workspace struct {
	workspace.Places
	// InstructionFiles are patterns for the other files of a project that the app may take instructions from.
	InstructionFiles []string
	// Load and Read are nil if the model has no such tool, and Invoke is "" if the user has no such command.
	Load, Read *toolaccess.Template
	Invoke     string
}

// Hook is a command line for a shell, and when the app is to run it.
type Hook struct {
	Event   workspace.Event `json:"event"`
	Command string          `json:"command"`
}

// Plugin is one whose files are in place, for the recipe to write its manifest.
type Plugin struct {
	Name    string   `json:"name"`
	Folder  string   `json:"folder"`
	Hooks   []Hook   `json:"hooks,omitempty"`
	Servers []Server `json:"servers,omitempty"`
}

// Invocation is a skill that the user invokes.
type Invocation struct {
	Name string `json:"name"`
	Args string `json:"args"`
}
