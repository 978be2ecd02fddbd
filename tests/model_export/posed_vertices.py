"""Run by Blender: writes the vertices of glTF files at some times of one animation.

blender -b --python posed_vertices.py -- OUT.json CLIP TIME,TIME,... FILE...

OUT.json maps each file to its number of armatures and of meshes, and to a list of points for each
time. Points are in glTF's axes.
"""

import json
import sys

import bpy
import numpy

# Blender 3.4's importer uses a name that NumPy has since dropped.
numpy.__dict__.setdefault("bool", bool)


def play(clip: str) -> None:
    """The importer leaves each animation on a muted track of its name."""
    for thing in bpy.data.objects:
        data = thing.animation_data
        if data:
            data.action = None
            for track in data.nla_tracks:
                if track.name == clip:
                    data.action = track.strips[0].action


def points_at(seconds: float) -> list[list[float]]:
    scene = bpy.context.scene
    frame = seconds * scene.render.fps
    scene.frame_set(int(frame), subframe=frame % 1)
    graph = bpy.context.evaluated_depsgraph_get()
    points = []
    for thing in scene.objects:
        if thing.type == "MESH" and thing.visible_get():
            posed = thing.evaluated_get(graph)
            for vertex in posed.data.vertices:
                x, y, z = posed.matrix_world @ vertex.co
                points.append([x, z, -y])
    return points


def main() -> None:
    output, clip, times, *files = sys.argv[sys.argv.index("--") + 1:]
    results = {}
    for file in files:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        bpy.ops.import_scene.gltf(filepath=file)
        play(clip)
        results[file] = {
            "armatures": len(bpy.data.armatures),
            "meshes": sum(o.type == "MESH" and o.visible_get() for o in bpy.data.objects),
            "poses": [points_at(float(time)) for time in times.split(",")],
        }
    with open(output, "w", encoding="utf-8") as stream:
        json.dump(results, stream)


main()
