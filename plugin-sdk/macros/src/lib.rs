//! The `#[tool]` and `#[skill]` attributes. Use them through `calzone_plugin`.
//!
//! Each leaves its function as it is, so that other code can still call it. Beside it goes a struct
//! with a field for each parameter, from which serde and schemars derive the rest, and an entry in
//! the SDK's list of exports.

use proc_macro::TokenStream;
use proc_macro2::{Span, TokenStream as Tokens};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Expr, FnArg, Ident, ItemFn, Lit, Pat, PatType, Result, Token};

/// Makes a function a tool: one step, in a fresh instance each time. It may read the files in its plugin's reach.
///
/// Its doc comment describes it, and each parameter is an argument. A parameter takes a doc comment and
/// `#[serde]` and `#[schemars]` attributes, or `#[arguments]` if it is one struct that holds them all.
///
/// | Option | Meaning |
/// |---|---|
/// | `writes` | It may change files too. |
/// | `no_files` | It sees no files. |
/// | `ask` | Every call needs approval. |
/// | `private` | Only this plugin's skills and the user may call it. |
#[proc_macro_attribute]
pub fn tool(options: TokenStream, function: TokenStream) -> TokenStream {
    expand(function, false, tool_kind(options))
}

/// Makes an `async` function a skill: a workflow that may wait for weeks. Its first parameter is a
/// `Context`, and the others are its input, as those of a tool are its arguments.
#[proc_macro_attribute]
pub fn skill(options: TokenStream, function: TokenStream) -> TokenStream {
    let kind = match options.is_empty() {
        true => Ok(quote!(Skill)),
        false => Err(Error::new_spanned(Tokens::from(options), "a skill takes no options")),
    };
    expand(function, true, kind)
}

fn expand(function: TokenStream, is_skill: bool, kind: Result<Tokens>) -> TokenStream {
    kind.and_then(|kind| export(syn::parse(function)?, is_skill, kind)).unwrap_or_else(Error::into_compile_error).into()
}

fn tool_kind(options: TokenStream) -> Result<Tokens> {
    let mut files = "read";
    let mut ask = false;
    let mut private = false;
    for option in Punctuated::<Ident, Token![,]>::parse_terminated.parse(options)? {
        match &*option.to_string() {
            "writes" if files == "read" => files = "write",
            "no_files" if files == "read" => files = "none",
            "ask" => ask = true,
            "private" => private = true,
            _ => return Err(Error::new(option.span(), "a tool takes `writes` or `no_files`, `ask` and `private`")),
        }
    }
    Ok(quote!(Tool { files: #files, ask: #ask, private: #private }))
}

fn export(mut function: ItemFn, is_skill: bool, kind: Tokens) -> Result<Tokens> {
    let ident = function.sig.ident.clone();
    let description = doc_comment(&function.attrs);
    let fault = match (is_skill, function.sig.asyncness) {
        _ if description.is_empty() => "write a doc comment above this: it tells the model what the function is for",
        (true, None) => "a skill is an `async fn`",
        (true, _) if function.sig.inputs.is_empty() => "a skill's first parameter is `cx: Context`",
        (false, Some(_)) => "a tool is one step and can't await; make it a plain `fn`, or a `#[skill]`",
        _ => "",
    };
    if !fault.is_empty() {
        return Err(Error::new(ident.span(), fault));
    }
    let mut parameters = Vec::new();
    for input in function.sig.inputs.iter_mut().skip(is_skill.into()) {
        let FnArg::Typed(parameter) = input else {
            return Err(Error::new_spanned(input, "this must be a free function"));
        };
        parameters.push(parameter.clone());
        parameter.attrs.clear();
    }
    // No name of the author's can be mistaken for these.
    let given = Ident::new("given", Span::mixed_site());
    let context = Ident::new("context", Span::mixed_site());
    let (arguments, values) = arguments(&parameters, &given)?;
    let body = match is_skill {
        true => {
            quote!(::calzone_plugin::export::run_skill(json, |#context, #given: __Arguments| #ident(#context, #values)))
        }
        false => quote!(::calzone_plugin::export::run_tool(json, |#given: __Arguments| #ident(#values))),
    };
    let name = ident.unraw().to_string();
    Ok(quote! {
        #function

        const _: () = {
            #arguments

            fn __run(json: &str) -> ::calzone_plugin::Result<::calzone_plugin::bindings::types::Output> {
                #body
            }

            ::calzone_plugin::export::submit! {
                ::calzone_plugin::export::Export {
                    name: #name,
                    description: #description,
                    kind: ::calzone_plugin::export::Kind::#kind,
                    schema: ::calzone_plugin::export::schema_of::<__Arguments>,
                    run: __run,
                }
            }
        };
    })
}

/// The type `__Arguments`, and the expressions that take the function's parameters from a value of it.
fn arguments(parameters: &[PatType], given: &Ident) -> Result<(Tokens, Tokens)> {
    if let [PatType { attrs, ty, .. }] = parameters
        && attrs.iter().any(|it| it.path().is_ident("arguments"))
    {
        return Ok((quote!(type __Arguments = #ty;), quote!(#given)));
    }
    let mut fields = Vec::new();
    let mut values = Vec::new();
    for PatType { attrs, pat, ty, .. } in parameters {
        let Pat::Ident(name) = &**pat else { return Err(Error::new_spanned(pat, "give this parameter a plain name")) };
        if let syn::Type::Reference(_) = **ty {
            return Err(Error::new_spanned(ty, "take an owned type here, such as `String`"));
        }
        let name = &name.ident;
        fields.push(quote!(#(#attrs)* #name: #ty));
        values.push(quote!(#given.#name));
    }
    let declaration = quote! {
        #[derive(::calzone_plugin::serde::Deserialize, ::calzone_plugin::schemars::JsonSchema)]
        #[serde(crate = "::calzone_plugin::serde", deny_unknown_fields)]
        #[schemars(crate = "::calzone_plugin::schemars")]
        struct __Arguments { #(#fields),* }
    };
    Ok((declaration, quote!(#(#values),*)))
}

fn doc_comment(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) if attribute.path().is_ident("doc") => {
            Some(text.value().trim().to_owned())
        }
        _ => None,
    };
    attributes.iter().filter_map(line).collect::<Vec<_>>().join("\n").trim().to_owned()
}
