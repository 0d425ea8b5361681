#include "report/layout_json.hpp"

#include <nlohmann/json.hpp>

#include "ir/module.hpp"

namespace matiz::report {
namespace {

using Json = nlohmann::ordered_json;

Json toJson(Stage stage) {
  return ir::stageName(stage);
}

Json toJson(Reflection::ResourceKind kind) {
  switch (kind) {
    case Reflection::ResourceKind::UniformBuffer: return "uniform_buffer";
    case Reflection::ResourceKind::StorageBuffer: return "storage_buffer";
    case Reflection::ResourceKind::Texture: return "texture";
    case Reflection::ResourceKind::Sampler: break;
  }
  return "sampler";
}

template <class Item>
Json named(const Item& item) {
  return {{"name", item.name}, {"written_name", item.writtenName}};
}

Json toJson(const Reflection::Field& field) {
  Json json = named(field);
  json["type"] = field.type;
  json["offset"] = field.offset;
  if (field.arrayLength != 0) json["array_length"] = field.arrayLength;
  if (field.arrayStride != 0) json["array_stride"] = field.arrayStride;
  if (field.matrixStride != 0) json["matrix_stride"] = field.matrixStride;
  return json;
}

Json toJson(const Reflection::Location& location) {
  Json json = named(location);
  json["type"] = location.type;
  json["location"] = location.location;
  return json;
}

Json toJson(const Reflection::Override& constant) {
  Json json = named(constant);
  json["type"] = constant.type;
  if (constant.id) json["id"] = *constant.id;
  return json;
}

Json toJson(const Reflection::Resource& resource);
Json toJson(const Reflection::EntryPoint& entry);

template <class Item>
Json toJson(const std::vector<Item>& items) {
  Json json = Json::array();
  for (const Item& item : items) json.push_back(toJson(item));
  return json;
}

Json toJson(const Reflection::Resource& resource) {
  Json json = named(resource);
  json["kind"] = toJson(resource.kind);
  json["group"] = resource.binding.group;
  json["binding"] = resource.binding.binding;
  json["type"] = resource.type;
  json["stages"] = toJson(resource.stages);
  if (resource.size != 0) {
    json["size"] = resource.size;
    json["fields"] = toJson(resource.fields);
  }
  if (resource.isTargetHeight) json["holds"] = "target_height";
  if (resource.isLoose) json["loose"] = true;
  if (resource.sampler) {
    json["sampler"] = {{"group", resource.sampler->group}, {"binding", resource.sampler->binding}};
  }
  return json;
}

Json toJson(const Reflection::EntryPoint& entry) {
  Json json = named(entry);
  json["stage"] = toJson(entry.stage);
  json["inputs"] = toJson(entry.inputs);
  json["outputs"] = toJson(entry.outputs);
  return json;
}

}  // namespace

std::string layoutJson(const Reflection& reflection) {
  const Json json{{"schema", 1},
                  {"entry_points", toJson(reflection.entryPoints)},
                  {"bindings", toJson(reflection.resources)},
                  {"overrides", toJson(reflection.overrides)}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace matiz::report
