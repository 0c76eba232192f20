// Package provider holds what dyetrace knows of the model providers' own APIs.
package provider

import (
	"fmt"
	"regexp"
	"sync"

	"github.com/dyetrace/dyetrace/engine/internal/wire"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Provider is one model API.
type Provider struct {
	Name, Host string
	// KeyVariable is where users keep their API key.
	KeyVariable string

	// The documented limits on declared tools, where there are any. If a limit
	// differs between sources, this is the looser one.
	toolName *regexp.Regexp
	maxTools int
	// chat is the provider's limits in the Chat Completions format, if they differ.
	chat *Provider
}

var all = sync.OnceValue(func() []*Provider {
	plainName := regexp.MustCompile(`^[a-zA-Z0-9_-]{1,128}$`)
	return []*Provider{
		{Name: "anthropic", Host: "api.anthropic.com", KeyVariable: "ANTHROPIC_API_KEY", toolName: plainName},
		{
			Name: "openai", Host: "api.openai.com", KeyVariable: "OPENAI_API_KEY", toolName: plainName,
			chat: &Provider{toolName: regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`), maxTools: 128},
		},
		{Name: "xai", Host: "api.x.ai", KeyVariable: "XAI_API_KEY"},
		{
			Name: "google", Host: "generativelanguage.googleapis.com", KeyVariable: "GEMINI_API_KEY",
			toolName: regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}$`), maxTools: 512,
		},
	}
})

// Find returns the provider with that name or host, or nil.
func Find(nameOrHost string) *Provider {
	for _, p := range all() {
		if p.Name == nameOrHost || p.Host == nameOrHost {
			return p
		}
	}
	return nil
}

// Rejects lists what the provider's limits rule out in a request. A nil Provider rejects nothing.
func (p *Provider) Rejects(request *wire.Request) (rejections []result.Rejection) {
	if p == nil || p.toolName == nil {
		return nil
	}
	if p.chat != nil && request.Format.Name == wire.ChatName {
		p = p.chat
	}
	if p.maxTools > 0 && request.Declared > p.maxTools {
		rejections = append(rejections, result.Rejection{Rule: "count", Detail: fmt.Sprintf("more than %d tools", p.maxTools)})
	}
	declared := map[[2]string]bool{}
	for tool := range request.Tools {
		key := [2]string{tool.Namespace, tool.Name}
		switch {
		case tool.Kind == wire.Hosted:
		case !p.toolName.MatchString(tool.Name):
			rejections = append(rejections, result.Rejection{Rule: "name", Detail: tool.Name})
		case declared[key] && !tool.Found:
			rejections = append(rejections, result.Rejection{Rule: "duplicate", Detail: tool.Name})
		}
		declared[key] = true
	}
	return rejections
}

// KeyVariables lists the variables in which users keep API keys.
func KeyVariables() (variables []string) {
	for _, p := range all() {
		variables = append(variables, p.KeyVariable)
	}
	return variables
}
