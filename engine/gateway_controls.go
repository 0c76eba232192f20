package engine

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

//go:embed gateway_controls.cue
var gatewayControlsSource string

// recipes has the built-in ones with the user's.
func (c *controls) recipes() (*recipe.Book, error) {
	const least = `title: "", agents: any: {app: %s, version: "latest"}, servers: any: {}, scenarios: any: prompt: "Hello."`
	loaded, err := c.loadSource(c.own + fmt.Sprintf(least, jsondoc.Of(recipe.Builtin()[0])))
	if err != nil {
		return nil, err
	}
	return loaded.Recipes, nil
}

// checkGateway runs a call through each of a gateway's bridges or to each of its providers. version is "" for the tested one.
func (c *controls) checkGateway(ctx context.Context, book *recipe.Book, version string, options CheckOptions) (*result.Check, error) {
	tested, err := newestTested(book, c.app)
	if err != nil {
		return nil, err
	}
	gateway, err := book.Read(c.app, recipe.Settings{Version: cmp.Or(version, tested)})
	if err != nil {
		return nil, err
	}
	source := fmt.Sprintf("%s%s\n_hop: {gateway: %s, version: %s}\n", c.own, gatewayControlsSource, jsondoc.Of(c.app), jsondoc.Of(gateway.Settings.Version))
	for _, provider := range gateway.Providers {
		source += fmt.Sprintf("_providers: %s: true\n", jsondoc.Of(provider.Name))
	}
	for _, bridge := range gateway.Bridges {
		source += fmt.Sprintf("_bridges: %s: %s: true\n", bridge.App, bridge.Server)
		// Loading refuses a server's variables or headers if the recipe does not pass them on.
		passing := source + fmt.Sprintf("_passesOn: %s: true\n", bridge.Server)
		if _, err := c.loadSource(passing); err == nil {
			source = passing
		}
	}
	loaded, err := c.loadSource(source)
	if err != nil {
		return nil, err
	}
	results, err := Of(loaded).Run(ctx, options.Options)
	if err != nil {
		return nil, err
	}
	check := checkOf(results)
	check.App, check.Version = c.app, results.Runs[0].VersionOf(c.app)
	return check, nil
}
