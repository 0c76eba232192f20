package recipe

import (
	"fmt"
)

// Launch is what differs from one start of an app to the next.
type Launch struct {
	Prompt  string   `json:"prompt"`
	Resume  bool     `json:"resume"`
	More    bool     `json:"more"`
	Pick    *Pick    `json:"pick,omitempty"`
	Login   string   `json:"login,omitempty"`
	Home    string   `json:"home"`
	CA      string   `json:"ca"`
	Key     string   `json:"key"`
	Servers []Server `json:"servers"`
	// Shared says that the app has no /tmp of its own.
	Shared bool `json:"shared"`
	// Conversation is the id that an earlier start printed.
	Conversation string `json:"conversation"`
	// Mention and Form are for the terminal.
	Mention *Mention `json:"mention,omitempty"`
	Form    []Field  `json:"form"`
	// Furnished says that the run has a workspace. Hooks are those that belong to no plugin.
	Furnished bool        `json:"furnished"`
	Hooks     []Hook      `json:"hooks,omitempty"`
	Plugins   []Plugin    `json:"plugins,omitempty"`
	Invoke    *Invocation `json:"invoke,omitempty"`
	// Front is for a gateway, which gets one server at most.
	Front Front `json:"-"`
}

// Pick is an MCP prompt that the user picks.
type Pick struct {
	Server    string     `json:"server"`
	Name      string     `json:"name"`
	Arguments []Argument `json:"arguments"`
}

// Argument is one argument of a prompt.
type Argument struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Server is how the app reaches a stub.
type Server struct {
	Name      string   `json:"name"`
	Transport string   `json:"transport"`
	Command   string   `json:"command"`
	Args      []string `json:"args"`
	URL       string   `json:"url"`

	Env     map[string]string `json:"env,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

// Start is how to start one process of an app, and to give it the user's message.
type Start struct {
	Args    []string
	Env     map[string]string
	Files   map[string]string
	Stdin   string
	TurnEnd string
	Answers []Answer `json:",omitempty"`
	// Terminal has the keys for this launch.
	Terminal *Terminal `json:",omitempty"`
	// Path is where a gateway for MCP listens.
	Path string `json:",omitempty"`
}

// Answer is what goes to the app's standard input when it prints a certain question.
type Answer struct {
	When      map[string]string
	ID, Stdin string
}

// Start evaluates the recipe for one launch.
func (r *Recipe) Start(launch Launch) (*Start, error) {
	var start Start
	if err := r.book.evaluate(r.App, r.Settings, launch, &start); err != nil {
		return nil, fmt.Errorf("the recipe of %s: %w", r.App, err)
	}
	if err := start.Terminal.check(); err != nil {
		return nil, fmt.Errorf("the recipe of %s: %w", r.App, err)
	}
	return &start, nil
}
