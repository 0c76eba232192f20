package recipe

import (
	"errors"
	"regexp"
)

// Terminal says how a person reads and works the app's own interface. Its patterns are regular expressions for the screen.
type Terminal struct {
	Ready, Busy string
	// Say enters the launch's message, picked prompt or mention.
	Say                      []Key
	Quit, Interrupt, Compact []Key
	Mentions                 bool
	// Approval and Form are nil if the app has no such dialog.
	Approval, Form *Dialog
	Notices        []Notice
}

// Key is one thing that a person does at the keyboard. One of its first four fields is set.
type Key struct {
	Paste, Type string
	// Press is the name of a key, and Wait a pattern to wait for.
	Press, Wait string
	// While is a pattern that goes with Press: the key is pressed again for as long as the screen has it.
	While string
}

// Dialog is a question to the person, with the keys for either answer.
type Dialog struct {
	Shows   string
	Yes, No []Key
}

// Notice is a screen that stands in the way, with the keys that close it.
type Notice struct {
	Shows string
	Keys  []Key
}

// Mention is a resource that the user mentions.
type Mention struct {
	Server string `json:"server"`
	Name   string `json:"name"`
	URI    string `json:"uri"`
}

// Field is one field of a server's form, with what the user puts into it.
type Field struct {
	Name string `json:"name"`
	// Kind is "text", "boolean" or "choice". Index is the place of a choice among its options, from 0.
	Kind  string `json:"kind"`
	Value string `json:"value"`
	Index int    `json:"index"`
}

// check makes sure that the patterns compile. A nil Terminal has none.
func (t *Terminal) check() (err error) {
	if t == nil {
		return nil
	}
	patterns, keys := []string{t.Ready, t.Busy}, [][]Key{t.Say, t.Quit, t.Interrupt, t.Compact}
	for _, dialog := range []*Dialog{t.Approval, t.Form} {
		if dialog != nil {
			patterns, keys = append(patterns, dialog.Shows), append(keys, dialog.Yes, dialog.No)
		}
	}
	for _, notice := range t.Notices {
		patterns, keys = append(patterns, notice.Shows), append(keys, notice.Keys)
	}
	for _, list := range keys {
		for _, key := range list {
			patterns = append(patterns, key.Wait, key.While)
		}
	}
	for _, pattern := range patterns {
		_, fault := regexp.Compile(pattern)
		err = errors.Join(err, fault)
	}
	return err
}
