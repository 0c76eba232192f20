package result

import "strings"

// Agent describes one of a study's agents for a reader of its answers.
type Agent struct {
	Name string `json:"name"`
	App  string `json:"app"`
	// Title is the app's real name.
	Title string `json:"title"`
	Setup Setup  `json:"setup,omitzero"`
	// Gateway is the agent as an answer about its gateway has it, with that gateway as the App. It is nil unless there is exactly one.
	Gateway *Agent `json:"gateway,omitempty"`
}

// Setup is how an agent departs from its recipe's defaults.
type Setup struct {
	Model string `json:"model,omitempty"`
	// Options names those that are turned on, with commas between.
	Options  string `json:"options,omitempty"`
	Terminal bool   `json:"terminal,omitempty"`
	Ask      bool   `json:"ask,omitempty"`
	NoWait   bool   `json:"noWait,omitempty"`
	// Packages is what the study chose of the client's dependencies, such as "as of 2026-08-21".
	Packages string `json:"packages,omitempty"`
	// Through has the gateways on the way, as Facts.Through does.
	Through string `json:"through,omitempty"`
	// These two are only a gateway's: the client that it served, and such as "over http" or "to google".
	Serving string `json:"serving,omitempty"`
	Way     string `json:"way,omitempty"`
	// Own is the agent's name if it has arguments, variables, files or remote replies of the study's own.
	Own string `json:"own,omitempty"`
	// Live is true only of runs in which a real model answered.
	Live bool `json:"live,omitempty"`
}

// Besides says in words how the setup differs from another, such as "with the model gpt-5.5". It is "" if they are the same.
func (s Setup) Besides(other Setup) string {
	var phrases []string
	say := func(differs, has bool, with, without string) {
		if differs && has {
			phrases = append(phrases, with)
		} else if differs {
			phrases = append(phrases, without)
		}
	}
	say(s.Terminal != other.Terminal, s.Terminal, "in the terminal interface", "headless")
	say(s.Model != other.Model, s.Model != "", "with the model "+s.Model, "with no model chosen")
	say(s.Options != other.Options, s.Options != "", "with the option "+s.Options, "with no option")
	say(s.Ask != other.Ask, s.Ask, "with no tool approved beforehand", "with its tools approved beforehand")
	say(s.NoWait != other.NoWait, s.NoWait, "when not told to wait for its servers", "when told to wait for its servers")
	say(s.Packages != other.Packages, s.Packages != "", s.Packages, "with its usual packages")
	say(s.Through != other.Through, s.Through != "", "through "+s.Through, "with no gateway")
	say(s.Serving != other.Serving, s.Serving != "", "for "+s.Serving, "for any client")
	say(s.Way != other.Way, s.Way != "", s.Way, "with its usual transport")
	say(s.Own != other.Own, s.Own != "", "as the study sets up "+s.Own, "with no settings of the study's own")
	say(s.Live != other.Live, s.Live, "with a live model", "with the scripted model")
	return strings.Join(phrases, ", ")
}
