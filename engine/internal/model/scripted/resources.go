package scripted

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// resourceStep lists or reads resources with the app's own tools for that.
func (c *conversation) resourceStep(ctx context.Context, step script.Step, end *capture.StepEnd) error {
	name, key := step.Ref()
	server := c.player.stub(name).Declared
	way := cmp.Or(c.player.recipe.Way, &toolaccess.Described{})
	names, described, kind := toolaccess.ListResources, way.Resources, declaration.Resources
	if step.Verb == script.Templates {
		names, described, kind = toolaccess.ListTemplates, way.Templates, declaration.Templates
	}
	method, uri := kind.ListMethod(), step.URI
	if step.Verb == script.Read {
		item, _ := server.Find(declaration.Resources, key)
		names, described, method, uri = toolaccess.ReadResource, way.Read, "resources/read", cmp.Or(uri, item.Entry.Get("uri").Str)
	}
	if described != nil {
		names = []string{described.Name}
	}

	offer, ok, err := c.loadBuiltin(ctx, names)
	if err != nil {
		return err
	}
	if !ok && step.Verb == script.Templates {
		// Some apps have one tool for both lists.
		offer, ok = c.player.catalog.Builtin(c.pending.Request, toolaccess.ListResources)
		ok = ok && strings.Contains(offer.Declaration, "uriTemplate")
	}
	if !ok {
		if tool, seems := c.player.catalog.UnknownResourceTool(c.pending.Request); seems {
			return fmt.Errorf("the app's tool %q seems to be for resources, and its recipe does not describe it", tool.Name)
		}
		end.Outcome = script.Unsupported
		return nil
	}
	arguments, err := resourceArguments(offer, described, name, uri)
	if err != nil {
		return err
	}
	since := c.player.mark()
	results, err := c.request(ctx, method, toolaccess.Use(c.way(), offer, arguments))
	if err != nil {
		return err
	}
	end.Call, end.Waits = results[0].id, results[0].waits
	// An app may answer a listing from what it fetched at the start.
	result := strings.Join(c.pending.ResultOf(end.Call), "\n")
	listed := uri == "" && slices.ContainsFunc(server.Items[kind], func(item declaration.Item) bool {
		return strings.Contains(result, cmp.Or(item.Entry.Get("uri").Str, item.Entry.Get("uriTemplate").Str, item.Name()))
	})
	end.Outcome = script.Failed
	if len(since(method)) > 0 || listed {
		end.Outcome = script.Done
	}
	return nil
}

// loadBuiltin finds one of the app's own tools, and searches for its definition if the request only names it.
func (c *conversation) loadBuiltin(ctx context.Context, names []string) (offer toolaccess.Offer, ok bool, err error) {
	offer, ok = c.player.catalog.Builtin(c.pending.Request, names)
	if !ok || offer.Detail > toolaccess.Named {
		return offer, ok, nil
	}
	search, _ := c.way().Search([]toolaccess.Wanted{toolaccess.WantedByName(offer.Name)})
	if _, err := c.act(ctx, search); err != nil {
		return offer, false, err
	}
	offer, ok = c.player.catalog.Builtin(c.pending.Request, names)
	if ok && offer.Detail == toolaccess.Named {
		return offer, false, fmt.Errorf("the app has the tool %q, but leads to it in a way that its recipe does not describe", offer.Name)
	}
	return offer, ok, nil
}

// resourceArguments are those that the recipe describes. Failing that, they name the server in the field that the tool declares for it.
func resourceArguments(offer toolaccess.Offer, described *toolaccess.Template, server, uri string) (jsondoc.Doc, error) {
	if described != nil {
		return jsondoc.Doc(described.Fill(map[string]any{"$SERVER": server, "$URI": uri})), nil
	}
	arguments := map[string]string{}
	if offer.Schema == "" {
		arguments["server"] = server
	}
	for property := range offer.Schema.Get("properties").ForEach {
		if strings.HasPrefix(property.Str, "server") {
			arguments[property.Str] = server
		}
	}
	if uri != "" {
		arguments["uri"] = uri
	}
	for _, required := range offer.Schema.Get("required").Array() {
		if arguments[required.Str] == "" {
			return "", fmt.Errorf("the app's tool %q needs the argument %q, and its recipe does not describe it", offer.Name, required.Str)
		}
	}
	return jsondoc.Of(arguments), nil
}
